// Measures what docs/performance.md reports. It needs an NVIDIA GPU, and a display for the window's figures.

#include <glad/gl.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "classic_loop.h"
#include "core/embedded.h"
#include "core/files.h"
#include "core/text.h"
#include "cu/device.h"
#include "engine/gallery.h"
#include "gl/framebuffer.h"
#include "gl/headless.h"
#include "interop/registration.h"
#include "studio/studio.h"

namespace easel {
std::span<const EmbeddedFile> benchmark_files();
}

namespace easel::benchmarks {
namespace {

constexpr Extent size_4k{3840, 2160};
constexpr gl::Rectangle whole_4k{0, 0, size_4k.width, size_4k.height};
constexpr int frames_per_run = 300;
constexpr int runs = 7;
constexpr double fps = 60;

/// Prints and returns the median time of `frame`, which draws wave number k, after a run to warm up.
double measure_us(std::string_view label, const std::function<void(int)>& frame) {
    std::vector<double> times_us;
    int k = 0;
    for (int run = 0; run <= runs; ++run) {
        const Stopwatch clock;
        for (int i = 0; i < frames_per_run; ++i) {
            frame(k++);
            glFlush();
        }
        glFinish();
        if (run > 0) times_us.push_back(1000 * clock.elapsed_ms() / frames_per_run);
    }
    const HostArray shown = gl::read_framebuffer(size_4k);
    for (int y = 0; y < size_4k.height; ++y) {
        const double expected = 255 * std::abs(std::sin(y * 4 * std::numbers::pi / size_4k.width + (k - 1) / fps));
        if (std::abs(shown.at(y, y) - expected) > 1)
            fail("{}: row {} is {}, not {}", label, y, shown.at(y, y), expected);
    }
    std::ranges::sort(times_us);
    fmt::print("{:42} {:7.0f} us  ({:.0f} to {:.0f})\n", label, times_us[runs / 2], times_us.front(), times_us.back());
    return times_us[runs / 2];
}

double classic_frame_us() {
    const Stream stream;
    const gl::Painter painter;
    gl::Texture texture(size_4k);
    const gl::Buffer pixels(size_4k.count() * 4);
    auto registration = interop::Registration::of_buffer(pixels.name(), interop::Access::overwrite);
    return measure_us("4K wave: map PBO, unpack, draw", [&](int k) {
        {
            const interop::Mapping mapping(registration, stream);
            launch_classic_wave(reinterpret_cast<uchar4*>(mapping.memory().data()), size_4k,
                                static_cast<float>(k / fps), stream);
        }
        texture.unpack(pixels);
        painter.draw(texture.name(), whole_4k);
    });
}

double easel_frame_us(present::Path path) {
    present::Presenter presenter(path, 0);
    control::Session session(
        control::prepare({.plugin = "wave", .backend = backend::Kind::cuda}, plugin::Audience::eyes),
        {.frames = 1 << 30});
    session.set_window(size_4k);
    return measure_us(fmt::format("4K wave: easel, {}", present::name_of(path)), [&](int) {
        if (!session.take_picture([&](const Picture& picture) { presenter.accept(picture); }, 5000))
            fail("no picture came");
        presenter.draw(whole_4k);
    });
}

void measure_frames() {
    cu::use_device(0);
    const gl::HeadlessContext context(0);
    const gl::Framebuffer target(size_4k);
    fmt::print("{}\n", gl::renderer_name());
    const double classic_us = classic_frame_us();
    for (const present::Path path : {present::Path::surface, present::Path::pbo, present::Path::copy}) {
        const double easel_us = easel_frame_us(path);
        fmt::print("{:42} {:7.2f} times as fast\n", "", classic_us / easel_us);
    }
}

void measure_window_beside_slow_kernel() {
    const TemporaryFolder folder;
    write_file(folder / "slow.cu", contents_of(benchmark_files(), "apps/benchmarks/plugins/slow.cu"));
    constexpr int frames = 8;
    const control::Options options{.plugin = folder / "slow.cu", .backend = backend::Kind::cuda};
    studio::Studio studio(options, control::prepare(options, plugin::Audience::eyes), {.frames = frames},
                          {.vsync = false});
    // The first updates build shaders and textures.
    const Stopwatch total;
    while (total.elapsed_ms() < 800 && studio.update()) continue;
    std::vector<double> times_ms;
    for (Stopwatch clock; studio.update();) times_ms.push_back(clock.lap_ms());
    studio.finish();
    if (times_ms.empty()) fail("the slow kernel was not slow");
    std::ranges::sort(times_ms);
    fmt::print("window beside a {:.0f} ms kernel: {} frames, median {:.1f} ms, worst {:.1f} ms\n",
               total.elapsed_ms() / frames, times_ms.size(), times_ms[times_ms.size() / 2], times_ms.back());
}

void print_times(std::string_view label, std::vector<double> times_ms) {
    std::ranges::sort(times_ms);
    fmt::print("{}: median {:.0f} ms of {} ({:.0f} to {:.0f})\n", label, times_ms[times_ms.size() / 2], times_ms.size(),
               times_ms.front(), times_ms.back());
}

/// From writing an edit of the wave that no cache has seen, to reading its pixels from the framebuffer.
void measure_reload() {
    cu::use_device(0);
    const gl::HeadlessContext context(0);
    constexpr Extent size{1280, 720};
    const gl::Framebuffer target(size);
    const TemporaryFolder folder;
    const std::string wave = read_file(engine::find_plugin("wave"));
    const auto save = [&](int edit) {
        write_file(folder / "wave.cu", replace_all(wave, "grey * tint.z", fmt::format("{} / 255.0f", edit)));
    };
    save(0);
    present::Presenter presenter(present::Path::surface, 0);
    control::Session session(
        control::prepare({.plugin = folder / "wave.cu", .backend = backend::Kind::cuda}, plugin::Audience::eyes), {});
    session.set_window(size);
    std::vector<double> times_ms;
    for (int edit = 1; edit <= 21; ++edit) {
        save(edit);
        const Stopwatch clock;
        do {
            if (clock.elapsed_ms() > 10000) fail("edit {} never showed", edit);
            session.take_picture([&](const Picture& picture) { presenter.accept(picture); }, 100);
            presenter.draw({0, 0, size.width, size.height});
        } while (gl::read_framebuffer({1, 1}).at(0, 0, 0, 2) != edit);
        times_ms.push_back(clock.elapsed_ms());
    }
    print_times("save to new pixels", times_ms);

    const fs::path other = folder / "other.cu";
    engine::Loader loader({other, {}, plugin::Audience::eyes}, session.device().compiler());
    for (double& time_ms : times_ms) {
        write_file(other, replace_all(wave, "grey * tint.z", fmt::format("{}f", time_ms)));
        const Stopwatch clock;
        std::ignore = loader.load();
        time_ms = clock.elapsed_ms();
    }
    print_times("of which compiling", times_ms);
}

}  // namespace
}  // namespace easel::benchmarks

int main(int argc, char** argv) {
    try {
        // One a process: CUDA does not share with GLX once it has shared with EGL.
        const std::string which = argc == 2 ? argv[1] : "";
        if (which == "frames") {
            easel::benchmarks::measure_frames();
        } else if (which == "window") {
            easel::benchmarks::measure_window_beside_slow_kernel();
        } else if (which == "reload") {
            easel::benchmarks::measure_reload();
        } else {
            easel::fail("say which to run: frames, window or reload");
        }
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "easel-benchmarks: %s\n", error.what());
        return 1;
    }
}
