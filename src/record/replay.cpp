#include "record/replay.h"

#include <algorithm>

namespace easel::record {
namespace {

/// Whether a parameter that changes from frame to frame runs a `once` pass again, or makes a buffer anew.
bool restarts_anything(const plugin::Plan& plan, const plugin::Param& param) {
    const auto reruns = [&](const plugin::Pass& pass) {
        return !param.trigger && std::ranges::count(pass.when, &param - plan.params.data()) > 0;
    };
    const auto resized = [&](const plugin::Resource& resource) {
        return std::ranges::any_of(resource.size, [&](const plugin::Formula& side) {
            return side.reads(param.slot, static_cast<int>(param.initial.size()));
        });
    };
    return std::ranges::any_of(plan.passes, reruns) || std::ranges::any_of(plan.resources, resized);
}

std::string why_carried(const plugin::Plan& plan) {
    const std::vector<engine::Effects> effects = engine::effects_of(plan);
    // What every frame changes holds the last frame's values, until it has been cleared or wholly written.
    std::set<int> stale;
    for (std::size_t i = 0; i < plan.passes.size(); ++i) {
        if (plan.passes[i].once) continue;
        if (effects[i].writes.empty()) return fmt::format("\"{}\" may keep values of its own", plan.passes[i].name);
        stale.insert(effects[i].writes.begin(), effects[i].writes.end());
    }
    std::erase_if(stale, [&](int resource) { return plan.resources[resource].settings.clear; });

    for (const plugin::Pass& pass : plan.passes) {
        if (pass.once) continue;
        const bool always_runs = !pass.repeat.reads(0, plan.slot_count) && plugin::round_up(pass.repeat({})) >= 1;
        for (const plugin::Step& step : pass.steps) {
            std::optional<int> carried;
            step.for_each_argument([&](const plugin::Argument& argument) {
                for (const plugin::Reference& reference : argument.references) {
                    if (stale.contains(reference.resource) && !(step.is_result(argument) && always_runs))
                        carried = reference.resource;
                }
            });
            if (carried == 0 && step.function.is_kernel && step.swaps.empty()) {
                return fmt::format("\"{}\" may build on the last picture (if it does not, set clear = true)",
                                   step.function.name);
            }
            if (carried) return fmt::format("\"{}\" carries state", plan.resources[*carried].settings.name);
            if (!step.function.is_kernel) stale.erase(pass.target);
        }
    }
    return "";
}

}  // namespace

std::string why_replay(const plugin::Plan& plan, std::span<const Sweep> sweeps) {
    if (plan.reads(plugin::slot::sample)) return "`sample` counts the earlier frames";
    for (const plugin::Param& param : plan.params) {
        const bool changes = param.trigger || std::ranges::count(sweeps, &param, &Sweep::param) > 0;
        if (changes && restarts_anything(plan, param))
            return fmt::format("a change of \"{}\" reruns a pass or resizes a buffer", param.name);
    }
    return why_carried(plan);
}

}  // namespace easel::record
