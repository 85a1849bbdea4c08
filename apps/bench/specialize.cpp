// Unchanged kernels with `specialize`, against nvcc's build of the same file.

#include <cmath>

#include "core/files.h"
#include "easel/device_buffer.h"
#include "engine/tuner.h"
#include "floors.h"
#include "groups.h"
#include "launches.h"
#include "plugin/value.h"
#include "subject.h"

namespace easel::bench {
namespace {

struct OrdinaryKernel {
    const char* name;
    int number;  ///< Its whole-number parameter.
};

constexpr std::array<OrdinaryKernel, 6> ordinary_kernels{
    {{"stride", 0}, {"blur", 3}, {"gauss", 3}, {"life", 0}, {"octaves", 6}, {"julia", 256}}};
constexpr float fixed_time = 1;

struct NvccRun {
    Figure figure;
    HostArray values;
};

NvccRun run_nvccs_build(const OrdinaryKernel& kernel) {
    const Stream stream;
    DeviceBuffer<float> cells(size_4k.count());
    DeviceBuffer<float> out(size_4k.count());
    launch_scatter(cells.data(), size_4k, stream);
    const Figure figure = measure_us(
        [&] { launch_ordinary(kernel.name, out.data(), cells.data(), size_4k, kernel.number, fixed_time, stream); },
        [&] { stream.wait(); });
    return {figure, download_rows({out.data(), {size_4k, 2, {Scalar::f32, 1}}, {}, stream}, 1)};
}

Measured run_specialized(const Group& group, const OrdinaryKernel& kernel, bool tunes, const HostArray& expected) {
    const TemporaryFolder folder;
    write_file(folder / "ordinary.toml", fmt::format(R"(source = {}
specialize = true
params = {{ n = {}, moment = {:.1f} }}
buffers.cells = {{}}
[[passes]]
kernel = "scatter"
target = "cells"
once = true
[[passes]]
kernel = "{}"
args = {{ time = "moment" }}
{}
)",
                                                     plugin::toml_quote(suite_file("ordinary.cu")), kernel.number,
                                                     fixed_time, kernel.name, tunes ? "" : "block = [16, 16]"));
    Subject subject(group.options_for(folder / "ordinary.toml", size_4k));
    subject.step();
    if (!subject.engine().schedule().runs_special()) fail("{}", subject.engine().specializing_failure());
    if (tunes) std::ignore = engine::tune(subject.engine(), subject.input());
    const Figure figure = subject.measure_us();

    const HostArray found = subject.read();
    // The last bits of a point decide when some of Julia's escape.
    Tally tally(1e-3, std::string_view(kernel.name) == "julia" ? 0.02 : 0);
    visit_sample(size_4k, 20000, [&](int x, int y) { tally.add(found.at(x, y), expected.at(x, y), x, y); });
    return {figure, tally.verdict()};
}

/// Its check is the first that failed, if any did.
Measured geometric_mean(const std::vector<Measured>& all) {
    if (all.size() < ordinary_kernels.size()) fail("not every kernel was measured");
    Measured mean{{1, 1, 1, all[0].figure.count}, all[0].check};
    for (const Measured& one : all) {
        const double share = 1.0 / static_cast<double>(all.size());
        mean.figure.median *= std::pow(one.figure.median, share);
        mean.figure.low *= std::pow(one.figure.low, share);
        mean.figure.high *= std::pow(one.figure.high, share);
        if (mean.check && mean.check->passed) mean.check = one.check;
    }
    return mean;
}

}  // namespace

void measure_specialize(Group& group) {
    group.require_gpu();
    std::vector<Measured> nvccs;
    std::vector<Measured> ours;
    std::vector<Measured> tuned;
    for (const OrdinaryKernel& kernel : ordinary_kernels) {
        group.row(kernel.name, [&] {
            const NvccRun baseline = run_nvccs_build(kernel);
            nvccs.push_back({baseline.figure});
            ours.push_back(run_specialized(group, kernel, false, baseline.values));
            tuned.push_back(run_specialized(group, kernel, true, baseline.values));
            return Result{ours.back(), nvccs.back(),
                          fmt::format("{:.1f} us with the tuner's block", tuned.back().figure.median)};
        });
    }
    group.row("mean", [&] { return Result{geometric_mean(ours), geometric_mean(nvccs)}; });
    group.row("tuned", [&] { return Result{geometric_mean(tuned), geometric_mean(nvccs)}; });
}

}  // namespace easel::bench
