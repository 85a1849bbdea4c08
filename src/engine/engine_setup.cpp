// The part of Engine that brings its slots, buffers and launch shapes in line with a plugin and a frame's input.
#include <algorithm>

#include "core/text.h"
#include "engine/camera.h"
#include "engine/engine.h"

namespace easel::engine {
namespace {

namespace slot = plugin::slot;
using plugin::Plan;

constexpr double most_elements = 2147483647;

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

void Engine::StepState::reshape(const Plan& plan, const plugin::Pass& pass, const plugin::Step& step,
                                std::span<const double> slots) {
    const std::optional<plugin::Launch> faster = tuned ? tuned->shape(plan, step, slots, limits) : std::nullopt;
    shape = faster ? *faster : plugin::shape_launch(plan, pass, step, slots, limits);
}

void Engine::adopt(std::shared_ptr<const CompiledPlugin> plugin, const FrameInput& input) {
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
            return static_cast<double>(plan.rounds_size_down ? std::max(16, pixels / 16 * 16) : std::max(1, pixels));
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

}  // namespace easel::engine
