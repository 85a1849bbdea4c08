#include "engine/effects.h"

#include <algorithm>

namespace easel::engine {

std::vector<Effects> effects_of(const plugin::Plan& plan) {
    std::vector<Effects> all;
    // What is read before this frame has written it comes from the last frame.
    std::set<int> fresh;
    std::set<int> carried;
    for (const plugin::Pass& pass : plan.passes) {
        Effects& effects = all.emplace_back(Effects{.identity = plan.resources[pass.target].settings.name});
        for (const plugin::Step& step : pass.steps) {
            std::set<int> written;
            effects.identity += step.function.code_hash;
            step.for_each_argument([&](const plugin::Argument& argument) {
                effects.identity += argument.binding;
                for (const plugin::Field& field : argument.fields)
                    effects.restarts = effects.restarts || field.value.reads(plugin::slot::sample, 1);
                for (const plugin::Reference& reference : argument.references) {
                    const plugin::ResourceSettings& settings = plan.resources[reference.resource].settings;
                    const bool writes = reference.member.writable && !reference.previous;
                    // A kernel may read through any pointer that it can write. The screen is taken to be only painted.
                    const bool only_writes =
                        step.is_result(argument) || (writes && settings.role == plugin::Role::screen);
                    if (writes) written.insert(reference.resource);
                    if (only_writes) continue;
                    effects.reads.insert(reference.resource);
                    if (!pass.once && !settings.clear && !fresh.contains(reference.resource))
                        carried.insert(reference.resource);
                }
            });
            effects.writes.insert(written.begin(), written.end());
            if (!pass.once) fresh.merge(written);
        }
    }
    for (Effects& effects : all)
        effects.advances =
            std::ranges::any_of(effects.writes, [&](int resource) { return carried.contains(resource); });
    return all;
}

}  // namespace easel::engine
