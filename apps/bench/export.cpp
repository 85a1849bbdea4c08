#include <cstring>

#include "core/files.h"
#include "core/process.h"
#include "easel/detail/handle.h"
#include "easel/io.h"
#include "floors.h"
#include "groups.h"
#include "pictures.h"
#include "render.h"
#include "subject.h"

namespace easel::bench {
namespace {

constexpr int runs = 3;

double render_s(Flags options, int frames, RenderOptions render_options) {
    options.frames = frames;
    render_options.quiet = true;
    const RenderResult result = render(options, render_options, {});
    if (result.frames_written != frames) fail("{} frames were written, not {}", result.frames_written, frames);
    return result.elapsed_s;
}

double render_raw_s(const Flags& options, int frames, const fs::path& sink) {
    const detail::Handle<std::FILE*, std::fclose> file(std::fopen(sink.c_str(), "wbe"));
    if (!file) fail("cannot write {}: {}", sink.string(), std::strerror(errno));
    return render_s(options, frames, {.outputs = {"-"}, .raw_descriptor = fileno(file.get())});
}

/// What a frame adds to a render: the difference of a long one and a short one, which set up the same buffers.
Measured measure_raw_us(const Flags& options, Extent size) {
    const TemporaryFolder folder;
    render_raw_s(options, 2, folder / "frames");
    HostArray second({size, 2, rgba8});
    const std::size_t frame_bytes = second.bytes().size();
    const std::string both = read_file(folder / "frames", 2 * frame_bytes);
    if (both.size() != 2 * frame_bytes) fail("two raw frames took {} bytes, not {}", both.size(), 2 * frame_bytes);
    std::memcpy(second.bytes().data(), &both[frame_bytes], frame_bytes);

    constexpr int few = 16;
    constexpr int more = 300;
    std::vector<double> times_us(runs);
    for (double& time_us : times_us) {
        const double short_s = render_raw_s(options, few, "/dev/null");
        time_us = 1e6 * (render_raw_s(options, few + more, "/dev/null") - short_s) / more;
    }
    return {summarize(times_us), check_wave(second, frame_seconds)};
}

Measured measure_png_ms(const Flags& options, int threads) {
    // The same number for each thread, so that starting and ending weigh the same on both sides.
    const int frames = 6 * threads;
    const TemporaryFolder folder;
    std::vector<double> times_ms(runs);
    for (int run = 0; run < runs; ++run) {
        const fs::path pattern = folder / fmt::format("{}_%04d.png", run);
        times_ms[run] = 1000 * render_s(options, frames, {.outputs = {pattern}, .threads = threads}) / frames;
    }
    const HostArray last = read_array(folder / fmt::format("{}_{:04}.png", runs - 1, frames - 1)).array;
    return {summarize(times_ms), check_ripple(last, (frames - 1) * frame_seconds)};
}

}  // namespace

void measure_export(Group& group) {
    group.row("raw", [&] {
        group.require_gpu();
        const Measured ours = measure_raw_us(group.options_for("wave", size_4k), size_4k);
        const Figure download = measure_download_us(size_4k);
        const auto gb_per_s = [](const Figure& us) { return 4e-3 * static_cast<double>(size_4k.count()) / us.median; };
        return Result{ours, Measured{download},
                      fmt::format("{:.1f} against {:.1f} GB/s", gb_per_s(ours.figure), gb_per_s(download))};
    });
    group.row("png", [&] {
        const Flags options = group.options_for("ripple", Extent{960, 540});
        group.runs_on(open_plugin(options, plugin::ScreenStorage::display)->device().name());
        return Result{measure_png_ms(options, usable_cores()), measure_png_ms(options, 1),
                      fmt::format("{} cores", usable_cores())};
    });
}

}  // namespace easel::bench
