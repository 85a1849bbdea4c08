#include <glad/gl.h>
#include <malloc.h>

#include "allocations.h"
#include "floors.h"
#include "gl/framebuffer.h"
#include "gl/headless.h"
#include "groups.h"
#include "pictures.h"
#include "subject.h"

namespace easel::bench {
namespace {

constexpr Extent wave_size{64, 64};

struct Steady {
    Allocations at_start;
    Allocations after;
    Check check;
};

Steady count_allocations(SharedPlugin opened) {
    const Allocations none = Allocations::so_far();
    ShownSubject subject(std::move(opened), present::Path::automatic);
    for (int frame = 0; frame < 50; ++frame) subject.show();
    const Allocations warm = Allocations::so_far();
    for (int frame = 0; frame < 500; ++frame) subject.show();
    const Allocations done = Allocations::so_far();
    return {warm - none, done - warm, check_wave(gl::read_framebuffer(wave_size), subject.time())};
}

Result allocations_result(const Steady& steady, std::int64_t Allocations::* kind) {
    // Starting must allocate, so this shows that the counter is in place.
    if (steady.at_start.*kind == 0) fail("no allocation was counted even at the start, so the counter does not work");
    return {.ours = {exactly(static_cast<double>(steady.after.*kind)), steady.check},
            .note = fmt::format("the start and 50 frames of warm-up made {}", steady.at_start.*kind)};
}

double heap_bytes() {
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd);
}

struct Growth {
    double host_bytes = 0;
    double device_bytes = 0;
    Check check;
};

Growth measure_growth(const Flags& options) {
    Subject subject(options);
    const std::optional<int> gpu = subject.device().cuda_ordinal();
    present::Presenter presenter(present::Path::automatic, gpu);
    // Showing a frame costs many times what running a small one does.
    const auto run_hundreds = [&](int hundreds) {
        for (int shown = 0; shown < hundreds; ++shown) {
            for (int frame = 0; frame < 100; ++frame) subject.step();
            presenter.accept(subject.engine().picture());
            draw_and_flush(presenter);
            glFinish();
        }
        return Growth{heap_bytes(), gpu ? device_bytes_in_use() : 0};
    };
    const Growth before = run_hundreds(50);
    const Growth after = run_hundreds(1000);
    return {after.host_bytes - before.host_bytes, after.device_bytes - before.device_bytes,
            check_wave(gl::read_framebuffer(wave_size), subject.time())};
}

}  // namespace

void measure_memory(Group& group) {
    const Flags options = group.options_for("wave", wave_size);
    SharedPlugin opened = prepare(options, plugin::ScreenStorage::display);
    group.runs_on(opened->device().name());
    const gl::HeadlessContext context(opened->device().cuda_ordinal());
    const gl::Framebuffer target(wave_size);
    const Steady steady = count_allocations(std::move(opened));
    group.row("host_allocations", [&] { return allocations_result(steady, &Allocations::host); });
    group.row("device_allocations", [&] {
        group.require_gpu();
        return allocations_result(steady, &Allocations::device);
    });

    const Growth growth = measure_growth(options);
    group.row("host_growth", [&] { return Result{{exactly(growth.host_bytes), growth.check}}; });
    group.row("device_growth", [&] {
        group.require_gpu();
        return Result{{exactly(growth.device_bytes), growth.check}};
    });
}

}  // namespace easel::bench
