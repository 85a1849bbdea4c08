#include "plugin/state.h"
#include "plugin/calls.h"

#include <algorithm>

namespace easel::plugin {
namespace {

bool writes_through(const Reference& reference) { return reference.member.writable && !reference.previous; }

bool only_paints(const Plan& plan, const Step& step, const Argument& argument, const Reference& reference) {
    return step.is_result(argument) ||
           (writes_through(reference) && plan.resources[reference.resource].settings.role == Role::screen);
}

Effects effects_of(const Plan& plan, const Pass& pass) {
    Effects effects{.identity = plan.resources[pass.target].settings.name};
    for (const Step& step : pass.steps) {
        effects.identity += step.function.code_hash;
        step.for_each_argument([&](const Argument& argument) {
            effects.identity += argument.binding;
            for (const Field& field : argument.fields)
                effects.restarts = effects.restarts || field.value.reads(slot::sample, 1);
            for (const Reference& reference : argument.references) {
                if (writes_through(reference)) effects.writes.insert(reference.resource);
                if (!only_paints(plan, step, argument, reference)) effects.reads.insert(reference.resource);
            }
        });
    }
    return effects;
}

/// Whether a change of it runs a `once` pass again, or makes a buffer anew.
bool restarts_anything(const Plan& plan, const Param& param) {
    const auto reruns = [&](const Pass& pass) {
        return !param.trigger && std::ranges::count(pass.when, &param - plan.params.data()) > 0;
    };
    const auto resized = [&](const Resource& resource) {
        return std::ranges::any_of(resource.size, [&](const Formula& side) {
            return side.reads(param.slot, static_cast<int>(param.initial.size()));
        });
    };
    return std::ranges::any_of(plan.passes, reruns) || std::ranges::any_of(plan.resources, resized) ||
           std::ranges::count(set_up_params(plan), &param - plan.params.data()) > 0;
}

class StateAnalysis {
public:
    explicit StateAnalysis(const Plan& plan) : plan_(plan) {}

    State run(std::span<const Param* const> changing) {
        if (plan_.reads(slot::sample)) note("`sample` counts the earlier frames");
        for (const Param& param : plan_.params) {
            if ((param.trigger || std::ranges::count(changing, &param) > 0) && restarts_anything(plan_, param))
                note(fmt::format("a change of \"{}\" reruns a pass or resizes a buffer", param.name));
        }
        state_.keeps_resolution =
            std::ranges::count(plan_.settings.resources, Role::buffer, &ResourceSettings::role) > 0;
        for (const Pass& pass : plan_.passes) {
            const Effects& effects = state_.passes.emplace_back(effects_of(plan_, pass));
            for (const Step& step : pass.steps)
                state_.keeps_resolution =
                    state_.keeps_resolution || !step.swaps.empty() || (pass.is_call() && step.function.keeps_values());
            if (pass.once) continue;
            const auto has_variables = [](const Step& step) { return step.function.keeps_values(); };
            if (effects.writes.empty() || std::ranges::any_of(pass.steps, has_variables))
                note(fmt::format("\"{}\" may keep values of its own", pass.name));
            stale_.insert(effects.writes.begin(), effects.writes.end());
        }
        std::erase_if(stale_, [&](int resource) { return plan_.resources[resource].settings.clear; });
        for (const Pass& pass : plan_.passes) {
            for (const Step& step : pass.steps) follow(pass, step);
        }
        for (std::size_t i = 0; i < plan_.passes.size(); ++i) {
            const Pass& pass = plan_.passes[i];
            Effects& effects = state_.passes[i];
            effects.advances =
                (pass.is_call() && pass.steps[0].function.keeps_values()) ||
                std::ranges::any_of(effects.writes, [&](int written) { return read_.contains(written); });
        }
        if (is_screen_only_drawn()) mark_drawing_passes();
        return state_;
    }

private:
    void note(std::string why) {
        if (state_.why_carried.empty()) state_.why_carried = std::move(why);
    }

    [[nodiscard]] bool is_screen_only_drawn() const {
        const auto has_other_effects = [](const Step& step) {
            return step.function.uses.variables || step.function.uses.printing || !step.swaps.empty();
        };
        for (std::size_t i = 0; i < plan_.passes.size(); ++i) {
            const Pass& pass = plan_.passes[i];
            const Effects& effects = state_.passes[i];
            if (!effects.reads.contains(0) && !effects.writes.contains(0)) continue;
            if (pass.once || effects.writes != std::set{0} || std::ranges::any_of(pass.steps, has_other_effects))
                return false;
        }
        return !is_screen_carried_ && !plan_.measures_screen();
    }

    void mark_drawing_passes() {
        bool has_drawn = false;
        for (Effects& effects : state_.passes) {
            effects.only_draws = effects.writes.contains(0);
            if (has_drawn && !effects.only_draws) state_.draws_last = false;
            has_drawn = has_drawn || effects.only_draws;
        }
    }

    void follow(const Pass& pass, const Step& step) {
        if (pass.once) return;
        const bool always_runs = !pass.repeat.reads(0, plan_.slot_count) && round_up(pass.repeat({})) >= 1;
        std::optional<int> carried;
        std::set<int> written;
        step.for_each_argument([&](const Argument& argument) {
            for (const Reference& reference : argument.references) {
                const int resource = reference.resource;
                if (stale_.contains(resource) && !(step.is_result(argument) && always_runs)) carried = resource;
                is_screen_carried_ = is_screen_carried_ || carried == 0;
                if (writes_through(reference)) written.insert(resource);
                if (!only_paints(plan_, step, argument, reference) && !written_.contains(resource) &&
                    !plan_.resources[resource].settings.clear)
                    read_.insert(resource);
            }
        });
        if (carried == 0 && !step.function.is_pixel() && step.swaps.empty())
            note(fmt::format("\"{}\" may build on the last picture (if it does not, set clear = true)",
                             step.function.name));
        if (carried) note(fmt::format("\"{}\" carries state", plan_.resources[*carried].settings.name));
        if (step.function.is_pixel()) stale_.erase(pass.target);
        written_.merge(written);
    }

    const Plan& plan_;
    State state_;
    /// Of what every frame changes: what still holds the last frame's values, as it is not cleared or wholly written.
    std::set<int> stale_;
    /// What this frame has written any of so far, and what it has read before that.
    std::set<int> written_;
    std::set<int> read_;
    bool is_screen_carried_ = false;
};

}  // namespace

State analyze_state(const Plan& plan, std::span<const Param* const> changing) {
    return StateAnalysis(plan).run(changing);
}

std::string why_unsavable(const Plan& plan, const Signatures& signatures) {
    std::string why = signatures.why_unsavable;
    plan.for_each_step([&](const Pass&, const Step& step) {
        if (!step.function.why_unsavable.empty()) why = step.function.why_unsavable;
        step.for_each_argument([&](const Argument& argument) {
            for (const Reference& reference : argument.references) {
                const std::shared_ptr<const Type>& element = reference.member.pointee;
                if (!element || std::ranges::none_of(element->members, &Member::is_resource)) continue;
                why =
                    fmt::format("the elements of \"{}\" hold pointers, which mean nothing to a later run; use indices",
                                plan.resources[reference.resource].settings.name);
            }
        });
    });
    return why;
}

}  // namespace easel::plugin
