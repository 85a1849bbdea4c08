#include "plugin/launch.h"

#include <algorithm>
#include <cmath>

namespace easel::plugin {
namespace {

using Span3 = std::array<std::uint64_t, 3>;

constexpr std::uint64_t preferred_threads = 256;
/// A pixel function's kernel gets about this many threads, which is twice what a large GPU holds at once.
constexpr std::uint64_t pixel_threads = 500'000;
constexpr std::uint64_t most_pixels_per_thread = 16;

std::uint64_t divide_up(std::uint64_t a, std::uint64_t b) { return (a + b - 1) / b; }

Span3 evaluate(const Formulas& formulas, std::span<const double> slots, const Pass& pass, std::string_view key) {
    Span3 shape{1, 1, 1};
    for (std::size_t axis = 0; axis < formulas.size(); ++axis) {
        const double value = round_up(formulas[axis](slots));
        if (!(value >= 1 && value <= 1e15))
            fail_at(pass.where, "the {} of \"{}\" has a side of {}; it must be 1 or more", key, pass.name, value);
        shape[axis] = static_cast<std::uint64_t>(value);
    }
    return shape;
}

/// The block that divides `domain` and best fills its warps, with rows wide enough for memory to coalesce.
Span3 dividing_block(const Span3& domain, const LaunchLimits& limits) {
    const std::uint64_t most = std::min<std::uint64_t>(preferred_threads, limits.block_threads);
    Span3 best{1, 1, 1};
    double best_score = 0;
    for (std::uint64_t x = 1; x <= std::min<std::uint64_t>(most, limits.block[0]); ++x) {
        if (domain[0] % x != 0) continue;
        for (std::uint64_t y = 1; x * y <= most && y <= limits.block[1]; ++y) {
            if (domain[1] % y != 0) continue;
            const auto threads = static_cast<double>(x * y);
            const double filled = threads / static_cast<double>(32 * divide_up(x * y, 32));
            // Square 16x16 blocks win ties, being what most kernels were written for.
            const double squareness = -1e-3 * std::abs(std::log2(static_cast<double>(x) / 16));
            const double score =
                filled * std::sqrt(threads) * std::sqrt(std::min(1.0, static_cast<double>(x) / 16)) + squareness;
            if (score > best_score) {
                best_score = score;
                best = {x, y, 1};
            }
        }
    }
    return best;
}

/// A pixel function's kernel strides over its target, so any grid is right, and this one is fast.
Span3 pixel_grid(Span3 domain, const Span3& block, Format format, const LaunchLimits& limits) {
    // Small targets need every thread they can get. In large ones, a thread's elements share its start, and whatever
    // does not change along a row.
    const std::uint64_t share = domain[0] * domain[1] * domain[2] / pixel_threads;
    domain[0] =
        divide_up(domain[0], std::clamp<std::uint64_t>(share, pixel_run_length(format), most_pixels_per_thread));
    Span3 grid{};
    for (int axis = 0; axis < 3; ++axis)
        grid[axis] = std::min<std::uint64_t>(divide_up(domain[axis], block[axis]), limits.grid[axis]);
    return grid;
}

Dim3 within(const Span3& shape, const Dim3& limit, std::string_view what, const Pass& pass, const Step& step) {
    for (int axis = 0; axis < 3; ++axis) {
        if (shape[axis] > limit[axis]) {
            fail_at(pass.where, "the {} of \"{}\" is {} along {}; this device's limit is {}", what, step.function.name,
                    shape[axis], "xyz"[axis], limit[axis]);
        }
    }
    return {static_cast<unsigned>(shape[0]), static_cast<unsigned>(shape[1]), static_cast<unsigned>(shape[2])};
}

Span3 default_block(const Pass& pass, const Step& step, const Span3& domain, const LaunchLimits& limits) {
    const Uses& uses = step.function.uses;
    const std::uint64_t most = std::min<std::uint64_t>(preferred_threads, limits.block_threads);
    if (step.function.is_pixel()) return domain[1] == 1 || most < 32 ? Span3{most, 1, 1} : Span3{32, most / 32, 1};
    // Along an axis where the kernel looks only at the block's index, more threads would all do the same element.
    Span3 divisible = pass.grid.empty() ? domain : Span3{256, step.index == Index::one_d ? 1U : 256U, 1};
    for (unsigned axis = 0; axis < 2; ++axis) {
        if (((uses.block_axes & ~uses.thread_axes) >> axis & 1U) != 0) divisible[axis] = 1;
    }
    return dividing_block(divisible, limits);
}

}  // namespace

Launch shape_launch(const Plan& plan, const Pass& pass, const Step& step, std::span<const double> slots,
                    const LaunchLimits& limits) {
    if (!step.takes_launch()) return {};
    const Resource& target = plan.resources[pass.target];
    const bool is_kernel = !step.function.is_pixel();
    Span3 domain{};
    for (int axis = 0; axis < 3; ++axis) domain[axis] = static_cast<std::uint64_t>(slots[target.slot + axis]);
    if (is_kernel && step.index == Index::one_d) domain = {domain[0] * domain[1] * domain[2], 1, 1};
    if (is_kernel && step.index == Index::two_d) domain[2] = 1;

    Launch launch;
    const Span3 block =
        pass.block.empty() ? default_block(pass, step, domain, limits) : evaluate(pass.block, slots, pass, "block");
    launch.block = within(block, limits.block, "block", pass, step);
    if (const std::uint64_t threads = block[0] * block[1] * block[2]; threads > limits.block_threads) {
        fail_at(pass.where,
                "the block of \"{}\" is {}, or {} threads; this device's limit for it is {} threads per block",
                step.function.name, to_string(launch.block), threads, limits.block_threads);
    }

    Span3 grid{};
    if (!pass.grid.empty()) {
        grid = evaluate(pass.grid, slots, pass, "grid");
    } else if (!is_kernel) {
        grid = pixel_grid(domain, block, target.format, limits);
    } else {
        for (int axis = 0; axis < 3; ++axis) {
            grid[axis] = divide_up(domain[axis], block[axis]);
            launch.overshoots = launch.overshoots || domain[axis] % block[axis] != 0;
        }
    }
    launch.grid = within(grid, limits.grid, "grid", pass, step);

    const double shared_bytes = round_up(pass.shared_bytes(slots));
    if (!(shared_bytes >= 0 && shared_bytes <= static_cast<double>(limits.dynamic_shared_bytes))) {
        fail_at(pass.where, "shared_bytes of \"{}\" is {}; this device's limit for it is {}", step.function.name,
                shared_bytes, limits.dynamic_shared_bytes);
    }
    launch.shared_bytes = static_cast<std::size_t>(shared_bytes);
    return launch;
}

std::string to_string(const Dim3& shape) {
    return shape[2] == 1 ? fmt::format("{}x{}", shape[0], shape[1])
                         : fmt::format("{}x{}x{}", shape[0], shape[1], shape[2]);
}

}  // namespace easel::plugin
