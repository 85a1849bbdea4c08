#include "engine/engine.h"

#include <algorithm>

#include "core/text.h"
#include "engine/camera.h"
#include "plugin/doubts.h"

namespace easel::engine {
namespace {

namespace slot = plugin::slot;

constexpr std::int64_t frames_between_checks = 256;

}  // namespace

template <class Action>
auto Engine::guarded(Action action) {
    try {
        return action();
    } catch (const backend::Stopped& stopped) {
        // A program that checks its calls exits because of a kernel's fault.
        throw_any_fault();
        throw Fault(describe_fault(stopped.what()));
    } catch (const Error&) {
        throw_any_fault();
        throw;
    }
}

template <class Action>
void Engine::while_loading(const CompiledPlugin& plugin, Action action) {
    const auto finish = [&] {
        set_busy(false);
        loading_ = nullptr;
    };
    loading_ = &plugin;
    set_busy(device_.kind() == backend::Kind::cpu || plugin.binary.has_host_code);
    try {
        action();
    } catch (...) {
        finish();
        throw;
    }
    finish();
}

void Engine::throw_any_fault() {
    const std::string cause = device_.fault();
    set_busy(false);
    if (!cause.empty()) throw Fault(describe_fault(cause));
}

double Engine::busy_ms() const {
    const double since_ms = busy_since_ms_;
    return since_ms < 0 ? 0 : clock_.elapsed_ms() - since_ms;
}

std::string Engine::describe_fault(std::string_view cause, const std::optional<plugin::Where>& site) const {
    if (const CompiledPlugin* plugin = loading_) {
        return fmt::format("{}: {} by {}. {} the constructors of the host code's global variables",
                           site.value_or(plugin->plan.resources[0].settings.where).text(), loading_fault, cause,
                           plugin->binary.has_host_code ? "A plugin with a call runs" : "The CPU back end runs");
    }
    const auto [pass, step] = schedule().running();
    const bool strayed =
        contains(cause, "address") || contains(cause, "outside a buffer") || contains(cause, "out of range");
    const bool was_slowed = plugin()->is_quick && contains(cause, "time limit");
    return fmt::format("{}: the {} \"{}\" was stopped by {}{}{}",
                       site.value_or(step != nullptr ? step->function.where : pass->where).text(),
                       pass->is_call() ? "call" : "pass", step != nullptr ? step->function.name : pass->name, cause,
                       strayed ? ". Check its indices, and the format and size of its buffers" : "",
                       was_slowed ? ". That was the quick build of a save; the optimized one is faster" : "");
}

void Engine::restart_samples() {
    history_.sample = 0;
    check_due_ = true;
}

void Engine::adopt(std::shared_ptr<const CompiledPlugin> plugin, const FrameInput& input) {
    const bool is_same_code = loaded_ && plugin->finishes(*loaded_->plugin);
    Storage next_storage(device_, *plugin, loaded_ ? &loaded_->storage : nullptr);
    std::optional<Schedule> next_schedule;
    while_loading(*plugin, [&] { next_schedule.emplace(device_, *plugin, loaded_ ? &loaded_->schedule : nullptr); });
    auto next = std::make_unique<Loaded>(
        Loaded{std::move(plugin), std::move(next_storage), std::move(*next_schedule), {}, loaded_ && loaded_->sized});
    take_controls(*next, input);
    resize(*next);
    next->schedule.restore_derived_buffers(next->storage);
    loaded_ = std::move(next);
    take_bindings();
    if (!is_same_code) restart_samples();
}

void Engine::reset() {
    guarded([&] {
        storage().restore_initial();
        while_loading(*plugin(), [&] { schedule().restart_variables(); });
    });
    schedule().make_all_due();
    loaded_->sized = false;
    history_.sample = 0;
}

void Engine::bind(const std::string& input, const Array& array) {
    bindings_.insert_or_assign(input, array);
    const std::optional<int> resource = loaded_ ? plan().find_resource(input) : std::nullopt;
    if (!resource) return;
    take_bindings();
    schedule().make_due_after_resource(*resource);
    guarded([&] { schedule().restore_derived_buffers(storage()); });
    history_.sample = 0;
}

void Engine::take_bindings() {
    for (const auto& [name, array] : bindings_) {
        const std::optional<int> resource = plan().find_resource(name);
        if (!resource || !plan().resources[*resource].settings.bound || layout(*resource).extent != array.layout.extent)
            continue;
        const auto writes = [&](const plugin::Effects& effects) { return effects.writes.contains(*resource); };
        storage()[*resource].bind(array, std::ranges::any_of(schedule().state().passes, writes));
    }
}

bool Engine::take_controls(Loaded& loaded, const FrameInput& input) {
    const plugin::Plan& plan = loaded.plugin->plan;
    bool changed = false;
    for (int index = 0; index < std::ssize(plan.params); ++index) {
        const plugin::Param& param = plan.params[index];
        const plugin::Numbers& value = value_of(param, input.params);
        const bool differs = loaded.storage.set(param.slot, value);
        changed = changed || differs;
        if (param.trigger ? value[0] != 0 : differs) loaded.schedule.make_due_after_param(index);
    }
    const Orbit camera = input.camera.value_or(plan.settings.camera);
    changed = loaded.storage.set(slot::camera, camera_numbers(camera)) || changed;
    loaded.scene.look_through(camera);
    if (!loaded.sized || !loaded.schedule.state().keeps_resolution) take_window(plan, loaded.storage, input.window);
    return changed;
}

void Engine::take_window(const plugin::Plan& plan, Storage& storage, Extent window) {
    const auto side = [&](int pixels) {
        return static_cast<double>(plan.rounds_size_down ? std::max(16, pixels / 16 * 16) : std::max(1, pixels));
    };
    storage.set(slot::window, std::array{side(window.width), side(window.height)});
}

std::vector<Layout> Engine::starting_layouts(const FrameInput& input) const {
    Storage empty(device_, *plugin(), nullptr);
    for (const plugin::Param& param : plan().params) empty.set(param.slot, value_of(param, input.params));
    take_window(plan(), empty, input.window);
    return empty.wanted_layouts();
}

void Engine::go_on_from(const FrameInput& input, const History& history, const std::function<void()>& fill) {
    reset();
    guarded([&] {
        take_controls(*loaded_, input);
        take_clock_and_pointer(input);
        resize(*loaded_);
        take_bindings();
        storage().follow_feeds(input.time);
        storage().set(slot::view, shown_view(plan().settings, input.view, layout(0).extent));
        std::ignore = schedule().take_restart();
        for (int pass = 0; pass < std::ssize(plan().passes); ++pass) schedule().set_due(pass, false);
        fill();
    });
    history_ = history;
}

void Engine::take_clock_and_pointer(const FrameInput& input) {
    const Pointer& now = input.pointer;
    const Pointer before = std::exchange(history_.pointer, now);
    const bool flip = plan().settings.display.flip;
    const auto stored = [&](const Pointer& pointer) {
        return pointer.present ? std::array{pointer.position[0], flip ? 1 - pointer.position[1] : pointer.position[1]}
                               : std::array{0.0, 0.0};
    };
    const std::array position = stored(now);
    const std::array from = before.present && now.present ? stored(before) : position;
    storage().set(slot::mouse, position);
    storage().set(slot::mouse_delta, std::array{position[0] - from[0], position[1] - from[1]});
    storage().set(slot::buttons, now.buttons);
    storage().set(slot::keys, now.keys);
    storage().set(slot::time, input.time);
    storage().set(slot::dt, input.dt);
    storage().set(slot::frame, static_cast<double>(input.frame));
    storage().set(slot::sample, static_cast<double>(history_.sample));
}

void Engine::resize(Loaded& loaded) {
    loaded.storage.resize([&](int resource) {
        loaded.schedule.make_due_after_resource(resource);
        restart_samples();
    });
    loaded.schedule.reshape(loaded.storage);
    loaded.scene.settle(loaded.plugin->plan, loaded.storage.slots(), loaded.storage.stores());
    loaded.sized = true;
}

void Engine::take_special(SpecialBuild build) {
    while_loading(*plugin(), [&] { schedule().take_special(std::move(build)); });
}

void Engine::specialize(const FrameInput& input, std::span<const plugin::Param* const> changing) {
    if (!wants_special(input) || plugin()->is_quick) return;
    guarded([&] {
        if (take_controls(*loaded_, input)) restart_samples();
        resize(*loaded_);
        if (!schedule().is_special_settled(storage().slots()))
            take_special(build_special(*plugin(), plugin::specialize(plan(), storage().slots(), changing)));
    });
}

std::string Engine::specializing_failure() const {
    const std::string_view why = schedule().why_not_special();
    return why.empty() ? "" : fmt::format("the general build runs, as the code cannot be specialized: {}", why);
}

void Engine::choose_build(const FrameInput& input) {
    if (wants_special(input) && !schedule().is_special_settled(storage().slots())) {
        if (std::optional<SpecialBuild> build = specializer_.follow(plugin(), storage().slots()))
            take_special(std::move(*build));
    }
    schedule().choose_build(wants_special(input), storage().slots());
}

bool Engine::follows_window() const {
    return !plan().resources[0].settings.size && (!loaded_->sized || !schedule().state().keeps_resolution);
}

void Engine::run(const FrameInput& input, Run what) {
    guarded([&] {
        if (take_controls(*loaded_, input)) restart_samples();
        take_clock_and_pointer(input);
        resize(*loaded_);
        take_bindings();
        if (schedule().take_restart()) {
            while_loading(*plugin(), [&] { schedule().restart_variables(); });
            restart_samples();
        }
        if (storage().follow_feeds(input.time)) history_.sample = 0;
        // The view may depend on the screen's shape, so it comes after the sizes.
        if (storage().set(slot::view, shown_view(plan().settings, input.view, layout(0).extent))) restart_samples();
        // A redraw is the last frame again, unless something has changed.
        const bool repeats = what == Run::redraw && history_.sample > 0;
        storage().set(slot::sample, static_cast<double>(history_.sample - (repeats ? 1 : 0)));
        choose_build(input);

        set_busy(true);
        if (timing_ != Timing::none) device_.stamp(0);
        schedule().run(storage(), what, history_.sample == 0, timing_ == Timing::passes);
        if (!repeats) ++history_.sample;
        if (timing_ != Timing::none) device_.stamp(1);
        // A screen that was written as a surface is copied now, so that front ends find it ready.
        std::ignore = storage()[0].memory();
    });
}

void Engine::draw_unseen() {
    if (!loaded_ || !schedule().is_undrawn()) return;
    guarded([&] {
        set_busy(true);
        schedule().draw(storage());
        std::ignore = storage()[0].memory();
        device_.wait();
        set_busy(false);
    });
}

void Engine::wait() {
    guarded([&] {
        device_.wait();
        set_busy(false);
        if (timing_ != Timing::none && !schedule().skipped_any()) kernel_ms_ = device_.elapsed_ms(0, 1);
    });
    if (check_due_ || ++frames_since_check_ >= frames_between_checks) check_guards();
}

void Engine::check_guards() {
    check_due_ = false;
    frames_since_check_ = 0;
    for (int index = 0; index < std::ssize(plan().resources); ++index) {
        Store& store = storage()[index];
        const std::string_view where = guarded([&] { return store.check_guards(scratch_); });
        if (where.empty()) continue;
        std::vector<std::string> writers;
        for (std::size_t i = 0; i < plan().passes.size(); ++i) {
            if (schedule().state().passes[i].writes.contains(index))
                writers.push_back('"' + plan().passes[i].name + '"');
        }
        const plugin::ResourceSettings& settings = plan().resources[index].settings;
        plugin::fail_at(
            settings.where,
            "{} wrote {} of \"{}\" ({} {}); the likely causes are its format and size, or a missing bounds check",
            writers.empty() ? "a pass" : join(writers, " or "), where, settings.name,
            to_string(store.layout().extent, store.layout().dimensions), store.layout().format.name());
    }
}

Picture Engine::contents(int resource) {
    return guarded([&] { return device_.picture(storage()[resource].memory(), layout(resource)); });
}

Picture Engine::picture() {
    Picture picture = contents(0);
    picture.display = plan().settings.display;
    guarded([&] {
        if (plan().auto_range) picture.display.range = usable_range(device_.finite_range(picture), picture.display);
        picture.geometry = loaded_->scene.lend(plan(), storage().stores(), device_);
    });
    return picture;
}

HostArray Engine::read_back(int resource) {
    return guarded([&] { return storage()[resource].read_back(); });
}

std::vector<std::string> Engine::warnings() const {
    std::vector<std::string> all = plan().warnings;
    std::ranges::move(plugin::doubt_extents(plan(), loaded_->storage.slots()), std::back_inserter(all));
    for (const int resource : plugin::unwritten_buffers(plan(), schedule().state())) {
        if (!loaded_->storage[resource].was_given_contents())
            all.push_back(plugin::unfilled_text(plan().resources[resource].settings));
    }
    for (int i = 0; i < std::ssize(plan().passes); ++i) {
        const plugin::Pass& pass = plan().passes[i];
        int step = 0;
        while (step < std::ssize(pass.steps) && !schedule().launch(i, step).overshoots) ++step;
        if (step == std::ssize(pass.steps)) continue;
        const Layout& target = layout(pass.target);
        all.push_back(
            fmt::format("{}: the block of \"{}\", {}, does not divide its target, {}; the grid is rounded up, so the "
                        "kernel must check its bounds",
                        pass.where.text(), pass.name, plugin::to_string(schedule().launch(i, step).block),
                        to_string(target.extent, target.dimensions)));
    }
    return all;
}

}  // namespace easel::engine
