#include "rows.h"

#include "core/process.h"
#include "saves.h"

namespace easel::bench {

std::vector<Row> all_rows() {
    using enum Target::Rule;
    const std::string pbo_loop = "map a PBO, unpack, draw";
    const std::string sample = "the Mandelbrot sample's loop and launch";
    const std::string shader = "the same formula in GLSL on llvmpipe";
    const std::string unwatched = "the same with no viewer";
    const std::string nvcc = "nvcc's build of the same file";
    std::vector<Row> rows{
        {"frames.floor", "4K wave frame", "one map and unmap, and one draw", "us", {within, 1.07}},
        {"frames.pbo_loop", "4K wave frame", pbo_loop, "us", {speedup, 1.6}},
        {"frames.host_loop", "4K wave frame", "cudaMemcpy to the host, upload, draw", "us", {speedup, 25}},
        {"frames.grid_stride",
         "4K frame of a grid-stride kernel",
         "the same kernel in the PBO loop",
         "us",
         {speedup, 1.5}},
        {"frames.present_pbo", "4K wave frame, --present pbo", pbo_loop, "us", {}},
        {"frames.present_copy",
         "1080p wave frame, --present copy",
         "download + upload + context switch + draw",
         "us",
         {within, 1.1}},

        {"kernels.memset", "wave into 4K device memory", "cudaMemset", "us", {within, 1.3}},
        {"kernels.grid_stride", "wave into 4K device memory", "8x8 blocks of 16x16, grid-stride", "us", {speedup, 7}},
        {"kernels.large", "wave at 16384x16384, each pixel", "the same at 4K", "ps", {within, 1}},
        {"kernels.ripple", "ripple into 4K device memory", "one pixel a thread, 16x16 blocks", "us", {speedup, 1.3}},
        {"kernels.mandelbrot", "mandelbrot, 4K, the whole set", sample, "us", {speedup, 3.5}},
        {"kernels.mandelbrot_zoom", "mandelbrot, 4K, zoomed", sample, "us", {speedup, 3.5}},
        {"kernels.nbody",
         "nbody, 65,536 bodies, all pairs",
         "the nbody sample's loop and launch",
         "us",
         {speedup, 1.3}},
        {"kernels.heat", "heat_fused, 4096x4096, 50 steps", "one plain launch a step", "us", {speedup, 3}},
        {"kernels.jacobi", "200 repeats of a 256x256 Jacobi pass", "a loop of launches", "us", {speedup, 2}},

        {"specialize.stride", "a grid-stride wave, specialized, 4K", nvcc, "us", {}},
        {"specialize.blur", "a box blur, specialized, 4K", nvcc, "us", {}},
        {"specialize.gauss", "a Gaussian blur, specialized, 4K", nvcc, "us", {}},
        {"specialize.life", "a step of Life, specialized, 4K", nvcc, "us", {}},
        {"specialize.octaves", "octaves of sines, specialized, 4K", nvcc, "us", {}},
        {"specialize.julia", "a Julia set, specialized, 4K", nvcc, "us", {}},
        {"specialize.mean", "the geometric mean of those six", nvcc, "us", {speedup, 1.3}},
        {"specialize.tuned", "the same with the tuner's blocks", nvcc, "us", {speedup, 1.3}},
        {"calls.frame", "a frame that calls a launcher, waited for", "the same call by hand", "us", {margin, 10}},
        {"calls.save", "a fresh edit of that file, save to new pixels", "nvcc -shared of it", "ms", {within, 1.2}},
        {"calls.linked",
         "the same with a second, slower file linked",
         "nvcc -shared of the edited one",
         "ms",
         {within, 1.2}},

        {"measures.fluid", "a frame of fluid at 1080p with ten measures", "the same without", "us", {within, 1.1}},

        {"memory.host_allocations", "host allocations in 500 steady frames", "", "calls", {limit, 0}},
        {"memory.device_allocations", "device allocations in 500 steady frames", "", "calls", {limit, 0}},
        // Less than a byte a frame.
        {"memory.host_growth", "growth of the heap over 100,000 frames", "", "bytes", {limit, 65536}},
        {"memory.device_growth", "growth of device memory over 100,000 frames", "", "bytes", {limit, 0}},

        {"reload.wave", "a fresh edit of wave, save to new pixels", "", "ms", {limit, 150}},
        {"start.first_frame",
         "start to first frame, cache warm",
         "making the contexts and nothing else",
         "ms",
         {margin, 100}},
        {"window.update", "the window's updates beside a 500 ms kernel", "", "ms", {}},
        {"window.worst_update", "the slowest of those updates", "", "ms", {}},

        {"watch_window.step",
         "a 400 us step at 1080p, shown each time, in a window",
         "the loop alone",
         "us",
         {speedup, 0.9}},
        // 59 a second, as a run may end just before a picture.
        {"watch_window.picture", "the time between its pictures", "", "ms", {limit, 17}},
        {"watch_window.worst_update", "the slowest update beside 500 ms kernels that fill the GPU", "", "ms", {}},
        {"watch_browser.step",
         "a 400 us step at 1080p, shown each time, in a browser",
         "the loop alone",
         "us",
         {speedup, 0.95}},
        {"watch_browser.picture", "the time between its pictures", "", "ms", {limit, 17}},
        {"rate_window.heat", "heat at max, 1080p, in a window", unwatched, "us", {speedup, 0.9}},
        {"rate_window.fluid", "fluid at max, 1080p, in a window", unwatched, "us", {speedup, 0.9}},
        {"rate_window.nbody", "nbody at max, 1080p, in a window", unwatched, "us", {speedup, 0.9}},
        {"rate_window.pathtracer", "pathtracer at max, 1080p, in a window", unwatched, "us", {speedup, 0.9}},
        {"rate_window.control", "a changed control, until it shows there", "", "ms", {limit, 50}},
        {"rate_window.pause", "Pause, until the last frame is shown", "", "ms", {limit, 50}},
        {"rate_browser.heat", "heat at max, 1080p, in a browser", unwatched, "us", {speedup, 0.97}},
        {"rate_browser.fluid", "fluid at max, 1080p, in a browser", unwatched, "us", {speedup, 0.97}},
        {"rate_browser.nbody", "nbody at max, 1080p, in a browser", unwatched, "us", {speedup, 0.97}},
        {"rate_browser.pathtracer", "pathtracer at max, 1080p, in a browser", unwatched, "us", {speedup, 0.97}},
        {"rate_browser.control", "a changed control, until it shows there", "", "ms", {limit, 50}},
        {"rate_browser.pause", "Pause, until the last frame is shown", "", "ms", {limit, 50}},
        {"export.raw", "raw 4K frames to a null sink", "a pinned download", "us", {speedup, 0.8}},
        {"export.png", "a PNG sequence on all cores, each frame", "one thread", "ms", {speedup, usable_cores() / 2.0}},

        {"cpu.wave", "wave on the CPU back end, 1080p", shader, "us", {speedup, 1}},
        {"cpu.ripple", "ripple on the CPU back end, 1080p", shader, "us", {speedup, 1}},
    };
    std::ranges::move(save_rows(), std::back_inserter(rows));
    return rows;
}

Status judge(const Target& target, const Result& result) {
    const auto is_wrong = [](const Measured& side) { return side.check && !side.check->passed; };
    if (is_wrong(result.ours) || (result.baseline && is_wrong(*result.baseline))) return Status::wrong;
    const double ours = result.ours.figure.median;
    const auto baseline = [&] { return result.baseline.value().figure.median; };
    const auto met_if = [](bool condition) { return condition ? Status::met : Status::missed; };
    switch (target.rule) {
        case Target::Rule::speedup: return met_if(baseline() >= target.value * ours);
        case Target::Rule::within: return met_if(ours <= target.value * baseline());
        case Target::Rule::margin: return met_if(ours - baseline() <= target.value);
        case Target::Rule::limit: return met_if(ours <= target.value);
        case Target::Rule::none: break;
    }
    return Status::measured;
}

}  // namespace easel::bench
