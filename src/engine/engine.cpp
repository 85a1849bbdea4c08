#include "engine/engine.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "engine/camera.h"

namespace easel::engine {
namespace {

namespace slot = plugin::slot;
using plugin::Plan;

constexpr double most_elements = 2147483647;
constexpr double most_repeats = 1e6;
constexpr std::int64_t frames_between_checks = 256;
/// A progress mark is a pass's number times this, plus the step's, or the last for any step.
constexpr unsigned marks_per_pass = 65536;
/// A pass with this many launches is sent as a loop.
constexpr double least_loop_launches = 8;

bool assign(std::vector<double>& slots, int first, std::span<const double> values) {
    const bool changed = !std::equal(values.begin(), values.end(), slots.begin() + first);
    std::ranges::copy(values, slots.begin() + first);
    return changed;
}

Layout layout_of(const plugin::Resource& resource, std::span<const double> slots) {
    std::array<double, 3> sides{1, 1, 1};
    for (std::size_t axis = 0; axis < resource.size.size(); ++axis)
        sides[axis] = plugin::round_up(resource.size[axis](slots));
    const plugin::ResourceSettings& settings = resource.settings;
    if (!(sides[0] >= 1 && sides[1] >= 1 && sides[2] >= 1 && sides[0] * sides[1] * sides[2] <= most_elements)) {
        plugin::fail_at(settings.size ? settings.size->where : settings.where,
                        "\"{}\" would be {}x{}x{}; each side must be 1 or more, and "
                        "there may be {} elements at most",
                        settings.name, sides[0] + 0.0, sides[1] + 0.0, sides[2] + 0.0, most_elements);
    }
    return {{static_cast<int>(sides[0]), static_cast<int>(sides[1]), static_cast<int>(sides[2])},
            static_cast<int>(resource.size.size()),
            resource.format};
}

bool has_state(const Plan& plan) {
    const auto swaps = [](const plugin::Pass& pass) {
        return std::ranges::any_of(pass.steps, [](const plugin::Step& step) { return !step.swaps.empty(); });
    };
    return std::ranges::count(plan.settings.resources, plugin::Role::buffer, &plugin::ResourceSettings::role) > 0 ||
           std::ranges::any_of(plan.passes, swaps);
}

}  // namespace

const plugin::Numbers& value_of(const plugin::Param& param, const ParamValues& values) {
    const auto found = values.find(param.name);
    return found != values.end() && param.objection(found->second).empty() ? found->second : param.initial;
}

void FrameInput::release_triggers(const Plan& plan) {
    for (const plugin::Param& param : plan.params) {
        if (param.trigger) params.erase(param.name);
    }
}

template <class Action>
auto Engine::guarded(Action action) {
    try {
        return action();
    } catch (const Error&) {
        throw_any_fault();
        throw;
    }
}

void Engine::throw_any_fault() {
    const std::string cause = device_.fault();
    busy_since_ms_ = -1;
    if (!cause.empty()) throw Fault(describe_fault(cause));
}

void Engine::StepState::reshape(const Plan& plan, const plugin::Pass& pass, const plugin::Step& step,
                                std::span<const double> slots) {
    const std::optional<plugin::Launch> faster = tuned ? tuned->shape(plan, step, slots, limits) : std::nullopt;
    shape = faster ? *faster : plugin::shape_launch(plan, pass, step, slots, limits);
}

double Engine::busy_ms() const {
    const double since_ms = busy_since_ms_;
    return since_ms < 0 ? 0 : clock_.elapsed_ms() - since_ms;
}

std::string Engine::describe_fault(std::string_view cause, const std::optional<plugin::Where>& site) const {
    const unsigned mark = device_.progress();
    const plugin::Pass& pass = plan().passes[std::min<std::size_t>(mark / marks_per_pass, plan().passes.size() - 1)];
    const std::size_t step = pass.steps.size() == 1 ? 0 : mark % marks_per_pass;
    const bool is_known = step < pass.steps.size();
    const plugin::Where& where = is_known ? pass.steps[step].function.where : pass.where;
    const bool strayed =
        contains(cause, "address") || contains(cause, "outside a buffer") || contains(cause, "out of range");
    return fmt::format("{}: the pass \"{}\" was stopped by {}{}", site.value_or(where).text(),
                       is_known ? pass.steps[step].function.name : pass.name, cause,
                       strayed ? ". Check its indices, and the format and size of its buffers" : "");
}

void Engine::adopt(std::shared_ptr<const Plugin> plugin, const FrameInput& input) {
    auto next = std::make_unique<Loaded>();
    next->plugin = std::move(plugin);
    const Plan& plan = next->plugin->plan;
    next->program = device_.load(next->plugin->binary);
    next->slots.resize(plan.slot_count);
    next->stores.resize(plan.resources.size());
    next->keeps_resolution = has_state(plan);

    std::vector<Effects> effects = effects_of(plan);
    for (std::size_t i = 0; i < plan.passes.size(); ++i) {
        PassState& pass = next->passes.emplace_back(PassState{.effects = std::move(effects[i])});
        for (const plugin::Step& step : plan.passes[i].steps)
            pass.steps.push_back({{plan, step, *next->program},
                                  next->program->limits(step.entry),
                                  TunedBlock::recall(device_, plan, plan.passes[i], step)});
    }
    if (loaded_) {
        for (std::size_t i = 0; i < plan.resources.size(); ++i) {
            if (const auto same = this->plan().find_resource(plan.resources[i].settings.name))
                next->stores[i] = loaded_->stores[*same];
        }
        for (const plugin::Param& param : plan.params) {
            const plugin::Param* same = this->plan().find_param(param.name);
            if (same != nullptr && same->initial.size() == param.initial.size())
                assign(next->slots, param.slot, std::span(loaded_->slots).subspan(same->slot, same->initial.size()));
        }
        for (PassState& pass : next->passes) {
            pass.due = std::ranges::none_of(loaded_->passes, [&](const PassState& old) {
                return !old.due && old.effects.identity == pass.effects.identity;
            });
        }
        next->sized = loaded_->sized;
        assign(next->slots, slot::window, std::span(loaded_->slots).subspan(slot::window, 2));
    }
    take_controls(*next, input);
    resize(*next);
    restore_derived_buffers(*next);
    loaded_ = std::move(next);
    sample_ = 0;
    check_due_ = true;
}

void Engine::reset() {
    guarded([&] {
        for (const std::shared_ptr<Store>& store : loaded_->stores) store->restore_initial();
    });
    for (PassState& pass : loaded_->passes) pass.due = true;
    loaded_->fed.clear();
    loaded_->sized = false;
    sample_ = 0;
}

bool Engine::take_controls(Loaded& loaded, const FrameInput& input) {
    const Plan& plan = loaded.plugin->plan;
    bool changed = false;
    for (std::size_t index = 0; index < plan.params.size(); ++index) {
        const plugin::Param& param = plan.params[index];
        const plugin::Numbers& value = value_of(param, input.params);
        const bool differs = assign(loaded.slots, param.slot, value);
        changed = changed || differs;
        if (param.trigger ? value[0] == 0 : !differs) continue;
        for (std::size_t i = 0; i < plan.passes.size(); ++i) {
            if (std::ranges::count(plan.passes[i].when, static_cast<int>(index)) > 0) loaded.passes[i].due = true;
        }
    }

    const plugin::Orbit camera = input.camera.value_or(plan.settings.camera);
    changed = assign(loaded.slots, slot::camera, camera_numbers(camera)) || changed;
    loaded.scene.look_through(camera);
    if (!loaded.sized || !loaded.keeps_resolution) {
        const auto side = [&](int pixels) {
            return static_cast<double>(plan.snaps ? std::max(16, pixels / 16 * 16) : std::max(1, pixels));
        };
        assign(loaded.slots, slot::window, std::array{side(input.window.width), side(input.window.height)});
    }
    return changed;
}

bool Engine::take_view(const FrameInput& input) {
    return assign(loaded_->slots, slot::view, shown_view(plan().settings, input.view, layout(0).extent));
}

void Engine::take_clock_and_pointer(const FrameInput& input) {
    std::vector<double>& slots = loaded_->slots;
    const Pointer& now = input.pointer;
    const Pointer before = std::exchange(last_pointer_, now);
    const bool flip = plan().settings.display.flip;
    const auto stored = [&](const Pointer& pointer) {
        return pointer.present ? std::array{pointer.position[0], flip ? 1 - pointer.position[1] : pointer.position[1]}
                               : std::array{0.0, 0.0};
    };
    const std::array position = stored(now);
    const std::array from = before.present && now.present ? stored(before) : position;
    assign(slots, slot::mouse, position);
    assign(slots, slot::mouse_delta, std::array{position[0] - from[0], position[1] - from[1]});
    slots[slot::buttons] = now.buttons;
    slots[slot::keys] = now.keys;
    slots[slot::time] = input.time;
    slots[slot::dt] = input.dt;
    slots[slot::frame] = static_cast<double>(input.frame);
    slots[slot::sample] = static_cast<double>(sample_);
}

bool Engine::take_feeds(double time) {
    bool moved = false;
    for (const auto& [name, feed] : loaded_->plugin->feeds) {
        const int resource = *plan().find_resource(name);
        const Feed::Frame frame = feed->at(time);
        const auto [held, is_first] = loaded_->fed.try_emplace(resource, frame.index);
        if (std::exchange(held->second, frame.index) == frame.index && !is_first) continue;
        loaded_->stores[resource]->write(*frame.contents);
        moved = true;
    }
    return moved;
}

void Engine::resize(Loaded& loaded) {
    const Plan& plan = loaded.plugin->plan;
    for (const int index : plan.sizing_order) {
        const plugin::Resource& resource = plan.resources[index];
        const Layout layout = layout_of(resource, loaded.slots);
        const Extent extent = layout.extent;
        assign(loaded.slots, resource.slot,
               std::array<double, 4>{1.0 * extent.width, 1.0 * extent.height, 1.0 * extent.depth,
                                     static_cast<double>(layout.format.element_bytes())});

        const auto file = loaded.plugin->files.find(resource.settings.name);
        const std::shared_ptr<const HostArray> initial = file != loaded.plugin->files.end() ? file->second : nullptr;
        std::shared_ptr<Store>& store = loaded.stores[index];
        if (store && store->layout() == layout && store->initial() == initial.get()) continue;
        try {
            store = std::make_shared<Store>(device_, layout, initial);
        } catch (const Error& error) {
            plugin::fail_at(resource.settings.where, "\"{}\" ({} {}): {}", resource.settings.name,
                            to_string(extent, layout.dimensions), layout.format.name(), error.what());
        }
        for (std::size_t i = 0; i < plan.passes.size(); ++i) {
            PassState& pass = loaded.passes[i];
            pass.due = pass.due || plan.passes[i].target == index || pass.effects.reads.contains(index) ||
                       pass.effects.writes.contains(index);
        }
        sample_ = 0;
        check_due_ = true;
    }
    for (std::size_t i = 0; i < plan.passes.size(); ++i) {
        for (std::size_t s = 0; s < plan.passes[i].steps.size(); ++s)
            loaded.passes[i].steps[s].reshape(plan, plan.passes[i], plan.passes[i].steps[s], loaded.slots);
    }
    loaded.scene.settle(plan, loaded.slots, loaded.stores);
    loaded.sized = true;
}

// A `once` pass that runs again for new code or a new input expects what it saw the first time: a histogram must not
// count twice. So buffers that only such passes write start over, and whatever else is made from them follows.
void Engine::restore_derived_buffers(Loaded& loaded) {
    const Plan& plan = loaded.plugin->plan;
    std::set<int> simulated;
    for (std::size_t i = 0; i < plan.passes.size(); ++i) {
        if (!plan.passes[i].once)
            simulated.insert(loaded.passes[i].effects.writes.begin(), loaded.passes[i].effects.writes.end());
    }
    std::set<int> restored;
    for (std::size_t before = 1; std::exchange(before, restored.size()) != restored.size();) {
        for (std::size_t i = 0; i < plan.passes.size(); ++i) {
            PassState& pass = loaded.passes[i];
            const auto touches = [&](int resource) {
                return pass.effects.reads.contains(resource) || pass.effects.writes.contains(resource);
            };
            pass.due = pass.due || std::ranges::any_of(restored, touches);
            if (plan.passes[i].once && pass.due)
                std::ranges::set_difference(pass.effects.writes, simulated, std::inserter(restored, restored.end()));
        }
    }
    for (const int resource : restored) loaded.stores[resource]->restore_initial();
}

void Engine::run(const FrameInput& input, Run what) {
    guarded([&] {
        const bool changed = take_controls(*loaded_, input);
        take_clock_and_pointer(input);
        resize(*loaded_);
        if (take_feeds(input.time)) sample_ = 0;
        if (take_view(input) || changed) {
            sample_ = 0;
            check_due_ = true;
        }
        loaded_->slots[slot::sample] = static_cast<double>(sample_);
        busy_since_ms_ = clock_.elapsed_ms();
        if (timing_ != Timing::none) device_.stamp(0);
        run_passes(what);
        if (timing_ != Timing::none) device_.stamp(1);
        // A screen that was written as a surface is copied now, so that front ends find it ready.
        std::ignore = loaded_->stores[0]->memory();
    });
}

void Engine::run_passes(Run what) {
    std::vector<PassState>& passes = loaded_->passes;
    const auto runs = [&](std::size_t i) {
        const Effects& effects = passes[i].effects;
        if (plan().passes[i].once) return passes[i].due;
        return what == Run::frame || !effects.advances || (effects.restarts && sample_ == 0);
    };
    for (std::size_t resource = 0; resource < plan().resources.size(); ++resource) {
        bool cleared = plan().resources[resource].settings.clear;
        for (std::size_t i = 0; i < passes.size() && what == Run::redraw; ++i) {
            if (!runs(i) && passes[i].effects.writes.contains(static_cast<int>(resource))) cleared = false;
        }
        if (cleared) loaded_->stores[resource]->clear();
    }
    for (std::size_t i = 0; i < passes.size(); ++i) {
        passes[i].skipped = !plan().passes[i].once && !runs(i);
        if (runs(i)) run_pass(plan().passes[i], passes[i]);
        passes[i].due = false;
        if (timing_ == Timing::passes) device_.stamp(static_cast<int>(i) + 2);
    }
    if (what == Run::frame || sample_ == 0) ++sample_;
}

void Engine::run_pass(const plugin::Pass& pass, PassState& state) {
    std::vector<double>& slots = loaded_->slots;
    const double repeats = plugin::round_up(pass.repeat(slots));
    if (!(repeats >= 0 && repeats <= most_repeats))
        plugin::fail_at(pass.where, "\"{}\" would repeat {} times; the range is 0 to {}", pass.name, repeats,
                        most_repeats);
    const bool is_loop = repeats * static_cast<double>(pass.steps.size()) >= least_loop_launches && !pass.once &&
                         !plan().settings.code.debug;
    // A loop's first round goes launch by launch: it starts the device, and tells which kernel of a list is at fault.
    int iteration = 0;
    for (; iteration < (is_loop ? 1 : repeats); ++iteration) run_steps(pass, state, iteration, true);
    if (is_loop) {
        const auto index = static_cast<int>(&pass - plan().passes.data());
        if (pass.steps.size() > 1) device_.mark_progress((index + 1) * marks_per_pass - 1);
        // Two rounds bring swapped buffers back to where they were.
        loaded_->program->begin_loop(index, 2 * pass.steps.size());
        try {
            for (; iteration < repeats; ++iteration) run_steps(pass, state, iteration, false);
        } catch (const Error&) {
            loaded_->program->end_loop();
            throw;
        }
        loaded_->program->end_loop();
    }
    slots[slot::iteration] = 0;
}

void Engine::run_steps(const plugin::Pass& pass, PassState& state, int iteration, bool marks_steps) {
    std::vector<double>& slots = loaded_->slots;
    const auto first_mark = static_cast<unsigned>(&pass - plan().passes.data()) * marks_per_pass;
    slots[slot::iteration] = iteration;
    for (std::size_t s = 0; s < pass.steps.size(); ++s) {
        StepState& step = state.steps[s];
        if (pass.shape_reads(slot::iteration)) step.reshape(plan(), pass, pass.steps[s], slots);
        if (marks_steps) device_.mark_progress(first_mark + static_cast<unsigned>(s));
        try {
            step.arguments.launch(*loaded_->program, step.shape, slots, loaded_->stores);
        } catch (const Error& error) {
            plugin::fail_at(pass.steps[s].function.where, "\"{}\" could not be launched: {}",
                            pass.steps[s].function.name, error.what());
        }
    }
}

void Engine::wait() {
    guarded([&] {
        device_.wait();
        busy_since_ms_ = -1;
        if (timing_ != Timing::none && std::ranges::none_of(loaded_->passes, &PassState::skipped))
            kernel_ms_ = device_.elapsed_ms(0, 1);
    });
    if (check_due_ || ++frames_since_check_ >= frames_between_checks) check_guards();
}

void Engine::check_guards() {
    check_due_ = false;
    frames_since_check_ = 0;
    for (std::size_t index = 0; index < loaded_->stores.size(); ++index) {
        Store& store = *loaded_->stores[index];
        const std::string_view where = guarded([&] { return store.check_guards(scratch_); });
        if (where.empty()) continue;
        std::vector<std::string> writers;
        for (std::size_t i = 0; i < plan().passes.size(); ++i) {
            if (loaded_->passes[i].effects.writes.contains(static_cast<int>(index)))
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

Picture Engine::picture() {
    return guarded([&] {
        Picture picture = device_.picture(loaded_->stores[0]->memory(), layout(0));
        picture.display = plan().settings.display;
        if (plan().auto_range) picture.display.range = usable_range(device_.finite_range(picture));
        picture.geometry = loaded_->scene.lend(plan(), loaded_->stores, device_);
        return picture;
    });
}

Picture Engine::slice(int resource, int z) {
    return guarded([&] {
        Picture picture = device_.picture(loaded_->stores[resource]->memory(), layout(resource));
        picture.layout.extent.depth = 1;
        picture.layout.dimensions = 2;
        picture.data = static_cast<const std::byte*>(picture.data) + z * picture.layout.size_bytes();
        return picture;
    });
}

HostArray Engine::read_slice(int resource, int z) {
    return guarded([&] {
        const Layout& whole = layout(resource);
        HostArray array({{whole.extent.width, whole.extent.height}, 2, whole.format});
        loaded_->stores[resource]->memory().read(static_cast<std::ptrdiff_t>(z * array.bytes().size()), array.bytes());
        return array;
    });
}

HostArray Engine::read_back(int resource) {
    return guarded([&] { return loaded_->stores[resource]->read_back(); });
}

std::vector<std::string> Engine::warnings() const {
    std::vector<std::string> all = plan().warnings;
    for (std::size_t i = 0; i < plan().passes.size(); ++i) {
        const plugin::Pass& pass = plan().passes[i];
        const std::vector<StepState>& steps = loaded_->passes[i].steps;
        const auto odd = std::ranges::find_if(steps, [](const StepState& step) { return step.shape.overshoots; });
        if (odd == steps.end()) continue;
        const Layout& target = layout(pass.target);
        all.push_back(
            fmt::format("{}: the block of \"{}\", {}, does not divide its target, {}; the grid is rounded up, so the "
                        "kernel must check its bounds",
                        pass.where.text(), pass.name, plugin::to_string(odd->shape.block),
                        to_string(target.extent, target.dimensions)));
    }
    return all;
}

}  // namespace easel::engine
