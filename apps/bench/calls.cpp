// A plugin whose pass calls a launcher, against calling it and building it by hand.

#include "compile/toolkit.h"
#include "core/process.h"
#include "floors.h"
#include "gl/framebuffer.h"
#include "gl/headless.h"
#include "saves.h"
#include "subject.h"

namespace easel::bench {
namespace {

constexpr Edit launcher_edit{"launcher", "float3 ramp_colour(", "if (at.x < 8) return {LEVEL, LEVEL, LEVEL};"};

Measured time_nvcc() {
    const compile::Toolkit toolkit = compile::find_toolkit();
    if (toolkit.nvcc.empty()) fail<Unavailable>("there is no nvcc");
    const TemporaryFolder folder;
    fs::copy_file(suite_file("launcher.cu"), folder / "launcher.cu");
    Command command{{toolkit.nvcc, "-shared", "-Xcompiler=-fPIC", "-arch=native", "launcher.cu"}, {}, folder.path()};
    if (!toolkit.host_compiler.empty())
        command.arguments.insert(command.arguments.end(), {"-ccbin", toolkit.host_compiler});
    std::vector<double> times_ms;
    while (times_ms.size() < 3) {
        const Stopwatch clock;
        if (const easel::Outcome outcome = run(command); outcome.exit_code != 0)
            fail("nvcc failed: {}", outcome.output);
        times_ms.push_back(clock.elapsed_ms());
    }
    return {summarize(times_ms)};
}

Result time_frames(const Group& group) {
    constexpr Extent size{256, 256};
    Subject subject(group.options_for(suite_file("launcher.cu"), size));
    const Figure figure = measure_us([&] { subject.step(); }, [] {});
    const HostArray found = subject.read();
    Tally tally(1e-6);
    visit_sample(size, 2000, [&](int x, int y) {
        tally.add(found.at(x, y, 0, 0) + found.at(x, y, 0, 1), (x + y) / 1024.0, x, y);
        tally.add(found.at(x, y, 0, 2), static_cast<float>(subject.time()), x, y);
    });
    return {{figure, tally.verdict()}, Measured{measure_launcher_us(size)}};
}

}  // namespace

void measure_calls(Group& group) {
    group.require_gpu();
    group.row("frame", [&] { return time_frames(group); });
    Flags options = group.options_for(suite_file("launcher.cu"));
    const gl::HeadlessContext context(options.device);
    const gl::Framebuffer target(saves_window);
    group.row("save", [&] { return time_saves(group, options, launcher_edit, 3, time_nvcc); });
    options.overrides.files = {suite_file("curand.cu")};
    group.row("linked", [&] { return time_saves(group, options, launcher_edit, 3, time_nvcc); });
}

}  // namespace easel::bench
