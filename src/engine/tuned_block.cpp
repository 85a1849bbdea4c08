#include "engine/tuned_block.h"

#include "compile/cache.h"
#include "core/hash.h"
#include "core/text.h"

namespace easel::engine {
namespace {

compile::Cache winners() { return compile::Cache(cache_folder() / "tuning", std::size_t{1} << 20U); }

std::string key_of(const backend::Device& device, const plugin::Plan& plan, const plugin::Pass& pass,
                   const plugin::Step& step) {
    const plugin::Resource& target = plan.resources[pass.target];
    return hash_hex(fmt::format(
        "block 1\n{}\n{}\n{}\n{} {} {}", backend::kind_names[static_cast<std::size_t>(device.kind())], device.name(),
        step.function.code_hash, target.format.name(), target.size.size(), static_cast<int>(step.index)));
}

}  // namespace

// Comparing outputs would catch most of these, but a wrong block can also take a kernel out of bounds, and that is
// fatal.
std::string_view why_block_is_fixed(const plugin::Pass& pass, const plugin::Step& step) {
    const plugin::Uses& uses = step.function.uses;
    if (pass.is_call()) return "it is a host function, which makes its own launches";
    if (pass.once) return "it runs once";
    if (!pass.block.empty() || !pass.grid.empty()) return "its launch is given; remove `block` and `grid` to tune it";
    if (uses.shared_memory || uses.cooperation) return "its threads work together, so its block is part of its design";
    if (!step.function.is_kernel) return "";
    if ((uses.block_axes & ~uses.thread_axes) != 0) return "it takes an element for each block";
    return uses.block_size ? "" : "it never reads the size of its block, so it may assume one";
}

TunedBlock::TunedBlock(const plugin::Pass& pass, const plugin::Dim3& block)
    : pass_{.name = pass.name,
            .where = pass.where,
            .target = pass.target,
            .block = {1.0 * block[0], 1.0 * block[1], 1.0 * block[2]},
            .shared_bytes = pass.shared_bytes} {}

std::optional<TunedBlock> TunedBlock::recall(const backend::Device& device, const plugin::Plan& plan,
                                             const plugin::Pass& pass, const plugin::Step& step) {
    if (!why_block_is_fixed(pass, step).empty()) return std::nullopt;
    const auto sides = winners().find(key_of(device, plan, pass, step));
    plugin::Dim3 block{};
    if (!sides || sides->size() != block.size()) return std::nullopt;
    for (std::size_t axis = 0; axis < block.size(); ++axis)
        block[axis] = static_cast<unsigned>(parse_number((*sides)[axis]).value_or(1));
    return TunedBlock(pass, block);
}

void TunedBlock::remember(const backend::Device& device, const plugin::Plan& plan, const plugin::Pass& pass,
                          const plugin::Step& step, const std::optional<plugin::Dim3>& block) {
    std::vector<std::string> sides;
    for (std::size_t axis = 0; block && axis < block->size(); ++axis) sides.push_back(std::to_string((*block)[axis]));
    winners().store(key_of(device, plan, pass, step), sides);
}

std::optional<plugin::Launch> TunedBlock::shape(const plugin::Plan& plan, const plugin::Step& step,
                                                std::span<const double> slots,
                                                const plugin::LaunchLimits& limits) const {
    try {
        const plugin::Launch launch = plugin::shape_launch(plan, pass_, step, slots, limits);
        return launch.overshoots ? std::nullopt : std::optional(launch);
    } catch (const Error&) {
        return std::nullopt;
    }
}

}  // namespace easel::engine
