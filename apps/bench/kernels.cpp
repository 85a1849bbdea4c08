// Kernels alone, with no GL. Where the baseline is a kernel it is a plugin too, so both sides have the same compiler,
// clock, launch overhead and queue.

#include "core/files.h"
#include "core/process.h"
#include "fields.h"
#include "floors.h"
#include "groups.h"
#include "pictures.h"
#include "subject.h"

namespace easel::bench {
namespace {

struct Sizes {
    Extent picture;
    Extent plate;
    int bodies = 0;
};

constexpr Sizes gpu_sizes{size_4k, {4096, 4096}, 65536};
constexpr Sizes cpu_sizes{{384, 216}, {384, 320}, 1024};
constexpr Extent large_size{16384, 16384};
constexpr int heat_steps = 50;

class Kernels {
public:
    Kernels(Group& group, bool on_gpu) : group_(group), on_gpu_(on_gpu), sizes_(on_gpu ? gpu_sizes : cpu_sizes) {}

    [[nodiscard]] Measured wave(const std::string& plugin) const {
        Subject subject(as_bytes(plugin, sizes_.picture));
        group_.runs_on(subject.device().name());
        const Figure figure = subject.measure_us();
        return {figure, check_wave(subject.read(), subject.time())};
    }

    [[nodiscard]] Result large_wave(Measured at_4k) const {
        constexpr int row_step = 129;
        const auto ps_per_us = [](Extent size) { return 1e6 / static_cast<double>(size.count()); };
        Subject subject(as_bytes("wave", large_size));
        const Figure figure = subject.measure_us() * ps_per_us(large_size);
        at_4k.figure = at_4k.figure * ps_per_us(size_4k);
        return {{figure, check_wave(download_rows(subject.engine().picture(), row_step), subject.time(), row_step)},
                at_4k};
    }

    [[nodiscard]] Result ripple() const {
        const auto measure = [](const Flags& options) {
            Subject subject(options);
            const Figure figure = subject.measure_us();
            return Measured{figure, check_ripple(subject.read(), subject.time())};
        };
        const Flags ours = as_bytes("ripple", sizes_.picture);
        // Joining the texts gives the kernel the gallery's settings as well as its function.
        Flags by_hand = ours;
        by_hand.plugin = cache_folder() / "ripple_by_thread.cu";
        write_file(by_hand.plugin, read_file(ours.plugin) + read_file(suite_file("ripple_by_thread.cu")));
        by_hand.overrides.kernel = "one_pixel_a_thread";
        by_hand.overrides.block = "16x16";
        return {measure(ours), measure(by_hand)};
    }

    [[nodiscard]] Result mandelbrot(const MandelbrotView& view) const {
        const double across = view.width / 2;
        const double down = across * sizes_.picture.height / sizes_.picture.width;
        const std::string corners = fmt::format("view={},{},{},{}", view.centre_x - across, view.centre_y + down,
                                                view.centre_x + across, view.centre_y - down);
        const std::string iterations = fmt::format("iterations={}", view.iterations);

        Flags options = set("mandelbrot", sizes_.picture, {corners, iterations, "precision=float", "shortcuts=false"});
        // Left to itself it smooths the edges over some frames, and then rests.
        options.overrides.args = {"sample=0"};
        Subject ours(options);
        const Figure figure = ours.measure_us();

        const auto plain = [&](int blocks) {
            Subject subject(set(suite_file("mandelbrot_plain.cu"), sizes_.picture,
                                {corners, iterations, fmt::format("blocks={}", blocks)}));
            const Figure plain_figure = subject.measure_us();
            return Measured{plain_figure, check_mandelbrot_counts(subject.read(), view)};
        };
        const auto tiles = static_cast<int>(sizes_.picture.count() / 256);
        return {{figure, check_mandelbrot_colors(ours.read(), view)},
                plain(on_gpu_ ? multiprocessor_count() : usable_cores()),
                fmt::format("with a block for each tile, the same loop takes {:.0f} us", plain(tiles).figure.median)};
    }

    [[nodiscard]] Result nbody() const {
        const auto measure = [](Subject& subject, const GravityStep& step) {
            const Figure figure = subject.measure_us();
            const Bodies before{subject.read("positions"), subject.read("velocities")};
            subject.step();
            return Measured{figure,
                            check_gravity(before, {subject.read("positions"), subject.read("velocities")}, step)};
        };
        const std::string bodies = fmt::format("bodies={}", sizes_.bodies);
        Subject ours(set("nbody", Extent{64, 64}, {bodies, fmt::format("sources={}", sizes_.bodies)}));
        const double seconds = ours.param("speed") * frame_seconds;
        Subject plain(set(suite_file("nbody_plain.cu"), std::nullopt, {bodies}));
        Result result{measure(ours, {seconds, ours.param("softening") * ours.param("softening"), seconds / 2}),
                      measure(plain, {plain.param("step"), plain.param("softening_squared")})};
        const double pairs = 1.0 * sizes_.bodies * sizes_.bodies;
        result.note = fmt::format("{:.1f} against {:.1f} G interactions/s", pairs / 1000 / result.ours.figure.median,
                                  pairs / 1000 / result.baseline->figure.median);
        return result;
    }

    [[nodiscard]] Result heat() const {
        const auto measure = [&](const std::string& plugin, std::string_view buffer) {
            Subject subject(set(plugin, sizes_.plate, {fmt::format("steps={}", heat_steps)}));
            const Figure figure = subject.measure_pass_us("diffuse");
            const HostArray before = subject.read(buffer);
            subject.step();
            return Measured{figure, check_heat(before, subject.read(buffer), heat_steps)};
        };
        return {measure("heat_fused", "heat"), measure(suite_file("heat_plain.cu"), "screen")};
    }

    [[nodiscard]] Result jacobi() const {
        Subject subject(group_.options_for(suite_file("jacobi.cu")));
        const Figure figure = measure_us([&] { subject.step(); }, [] {});
        const HostArray before = subject.read();
        subject.step();
        return {{figure, check_jacobi(before, subject.read(), subject.time())},
                on_gpu_ ? std::optional(measure_jacobi_loop_us()) : std::nullopt};
    }

private:
    [[nodiscard]] Flags set(const std::string& plugin, std::optional<Extent> size,
                            std::vector<std::string> sets) const {
        Flags options = group_.options_for(plugin, size);
        options.sets = std::move(sets);
        return options;
    }

    [[nodiscard]] Flags as_bytes(const std::string& plugin, Extent size) const {
        Flags options = group_.options_for(plugin, size);
        options.overrides.format = "rgba8";
        return options;
    }

    Group& group_;
    bool on_gpu_;
    Sizes sizes_;
};

}  // namespace

void measure_kernels(Group& group) {
    // Asked for by name, the CPU runs what it can, at sizes that suit it.
    const bool on_gpu = group.options_for("wave").backend != backend::Kind::cpu;
    if (on_gpu) {
        group.require_gpu();
    } else {
        group.waive_targets("run small on the CPU, so the target does not apply");
    }
    const Kernels kernels(group, on_gpu);
    const auto wave = once([&] { return kernels.wave("wave"); });
    group.row("memset", [&] {
        if (!on_gpu) group.require_gpu();
        return Result{wave(), Measured{measure_memset_us(size_4k)}};
    });
    group.row("grid_stride", [&] { return Result{wave(), kernels.wave(suite_file("grid_stride.cu"))}; });
    group.row("large", [&] {
        if (!on_gpu) group.require_gpu();
        return kernels.large_wave(wave());
    });
    group.row("ripple", [&] { return kernels.ripple(); });
    group.row("mandelbrot", [&] { return kernels.mandelbrot({-0.5, 0, 3.2, 512}); });
    group.row("mandelbrot_zoom", [&] { return kernels.mandelbrot({-0.745, 0.11, 0.02, 2048}); });
    group.row("nbody", [&] { return kernels.nbody(); });
    group.row("heat", [&] { return kernels.heat(); });
    group.row("jacobi", [&] { return kernels.jacobi(); });
}

}  // namespace easel::bench
