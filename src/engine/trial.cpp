#include "engine/trial.h"

#include <algorithm>

#include "engine/coverage.h"

namespace easel::engine {

Trial::Trial(Engine& original, std::shared_ptr<const CompiledPlugin> version, FrameInput input)
    : original_(original), copy_(original.device()), input_(std::move(input)) {
    const std::span<const double> window = original.storage().slots().subspan(plugin::slot::window);
    input_.window = {static_cast<int>(window[0]), static_cast<int>(window[1])};
    input_.specialize = false;
    for (const auto& [name, array] : original.bindings()) copy_.bind(name, array);
    copy_.adopt(std::move(version), input_);
    for (int index = 0; index < std::ssize(copy_.plugin()->plan.resources); ++index) {
        // The kernels may rely on what the program has put there.
        const Store& store = original.storage()[index];
        if (store.was_given_contents() && store.layout() == copy_.layout(index))
            copy_.storage()[index].write(original.read_back(index));
    }
}

void Trial::specialize(bool wanted) {
    input_.specialize = wanted;
    copy_.specialize(input_);
}

void Trial::run(Run what) {
    // It is the original that is watched for faults.
    original_.set_busy(true);
    try {
        copy_.run(input_, what);
        copy_.wait();
    } catch (const Error&) {
        original_.set_busy(false);
        throw;
    }
    original_.set_busy(false);
}

bool prints(const plugin::Plan& plan) {
    return plan.any_step([](const plugin::Pass&, const plugin::Step& step) { return step.function.uses.printing; });
}

bool settle_redraws(Engine& engine, const FrameInput& input) {
    const plugin::Plan& plan = engine.plugin()->plan;
    const bool may_add = plan.any_step([&](const plugin::Pass& pass, const plugin::Step& step) {
        const plugin::Effects& effects = engine.schedule().state().passes[&pass - plan.passes.data()];
        const bool sees_the_past =
            step.function.uses.variables || (!step.function.is_pixel() && !plan.resources[0].settings.clear);
        return sees_the_past && !pass.once && !effects.advances && effects.writes.contains(0);
    });
    if (!may_add) return true;

    try {
        Trial trial(engine, engine.plugin(), input);
        const auto screen_after = [&](Run what) {
            trial.run(what);
            return trial.engine().read_back(0);
        };
        const auto same = [](const HostArray& a, const HostArray& b) {
            return std::ranges::equal(a.bytes(), b.bytes());
        };
        const HostArray first = screen_after(Run::frame);
        const HostArray second = screen_after(Run::redraw);
        // Adding nothing looks like painting black.
        if (same(first, second) || same(second, screen_after(Run::redraw))) return !is_blank(second);
        // Pictures also differ when threads race.
        trial.engine().reset();
        if (same(first, screen_after(Run::frame))) engine.schedule().note_screen_carries_state();
    } catch (const Fault&) {
        throw;
    } catch (const Error&) {
        // The redraw will meet the same error, unless it was only the copy that had no room.
        return true;
    }
    return true;
}

}  // namespace easel::engine
