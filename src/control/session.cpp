#include "control/session.h"

#include <algorithm>
#include <cmath>

#include "control/preset.h"
#include "core/numbers.h"

namespace easel::control {

using engine::Controls;

Session::Session(Launch launch, SessionOptions options)
    : launch_(std::move(launch)),
      unfinished_(launch_.unfinished),

      runner_(*launch_.opened.device,
              {.input = launch_.input,
               .playing = options.halted_by.empty(),
               .halted_by = options.halted_by,
               .fixed_step = options.frames.has_value(),
               .last_frame = options.frames ? std::optional(*options.frames - 1) : std::nullopt},
              std::move(options.faults), std::move(options.notify)) {
    if (launch_.tune) tune();
    if (unfinished_) runner_.report(unfinished_->error);
    refresh();
}

void Session::refresh() {
    runner_.get(status_);
    runner_.get(controls_);
}

void Session::deliver(engine::Reloader::Outcome outcome) {
    if (!outcome.plugin) return runner_.report(outcome.error);
    if (const std::optional<Unfinished> flags = std::exchange(unfinished_, std::nullopt)) {
        auto first = std::make_shared<engine::CompiledPlugin>(*outcome.plugin);
        runner_.edit([&](Controls& controls) {
            std::ranges::move(flags->apply(first->plan, controls.input), std::back_inserter(first->plan.warnings));
        });
        outcome.plugin = std::move(first);
    }
    runner_.offer(std::move(outcome.plugin));
    runner_.edit([&](Controls& controls) {
        if (outcome.after_save && !std::exchange(controls.halted_by, "").empty()) controls.playing = true;
    });
}

void Session::set_param(const plugin::Param& param, plugin::Numbers value) {
    const ScalarRange limits = range_of(param.scalar);
    const double low = std::max(param.min.value_or(limits.lowest), limits.lowest);
    const double high = std::min(param.max.value_or(limits.highest), limits.highest);
    for (double& number : value) {
        if (std::isnan(number)) return;
        const double origin = param.min.value_or(0);
        if (param.step) number = origin + std::round((number - origin) / *param.step) * *param.step;
        number = is_float(param.scalar) ? std::clamp(number, low, high)
                                        : std::clamp(std::round(number), std::ceil(low), std::floor(high));
    }
    // This thread's copy changes too, so that the handover has it without waiting for a refresh.
    controls_.input.params[param.name] = value;
    runner_.edit([&](Controls& controls) { controls.input.params[param.name] = std::move(value); });
}

void Session::reset_param(const plugin::Param& param) {
    runner_.edit([&](Controls& controls) { controls.input.params.erase(param.name); });
}

void Session::reset_params() {
    runner_.edit([](Controls& controls) { controls.input.params.clear(); });
}

void Session::set_inputs(const std::vector<std::string>& inputs) {
    launch_.request.overrides.inputs = inputs;
    if (reloader_) reloader_->reload_as(launch_.request);
}

void Session::set_speed(double speed) {
    runner_.edit([&](Controls& controls) { controls.speed = speed; });
}

void Session::scrub(double time) {
    runner_.edit([&](Controls& controls) {
        controls.playing = false;
        controls.input.time = time;
    });
}

void Session::inspect(const std::optional<engine::Inspection>& inspection) {
    if (inspection == controls_.inspection || !reloader_) return;
    // A screen that was only ever shown may have been stored as bytes, and the inspector wants what the code returned.
    if (inspection.has_value() != controls_.inspection.has_value()) {
        launch_.request.storage = inspection ? plugin::ScreenStorage::exact : plugin::ScreenStorage::display;
        reloader_->reload_as(launch_.request);
    }
    controls_.inspection = inspection;
    runner_.edit([&](Controls& controls) { controls.inspection = inspection; });
}

void Session::profile(bool enabled) {
    if (std::exchange(controls_.profiling, enabled) != enabled)
        runner_.edit([&](Controls& controls) { controls.profiling = enabled; });
}

std::vector<std::string> Session::load_preset(const std::filesystem::path& file) {
    std::vector<std::string> warnings = apply_preset(file, *plan(), controls_.input);
    runner_.edit([&](Controls& controls) {
        controls.input.params = controls_.input.params;
        controls.input.view = controls_.input.view;
        controls.input.camera = controls_.input.camera;
    });
    return warnings;
}

void Session::set_playing(bool playing) {
    runner_.edit([&](Controls& controls) {
        controls.playing = playing;
        if (playing) controls.halted_by.clear();
    });
}

void Session::set_window(Extent size) {
    if (size != controls_.input.window) runner_.edit([&](Controls& controls) { controls.input.window = size; });
    if (std::exchange(refit_due_, false) && plan() != nullptr && plan()->resources.size() > 1) reset();
    if (!reloader_) {
        if (launch_.plugin) runner_.offer(launch_.plugin);
        reloader_.emplace(
            std::move(launch_.loader),
            launch_.plugin ? engine::Reloader::Start::loaded : engine::Reloader::Start::not_loaded,
            [this] { runner_.expect_offer(); },
            [this](engine::Reloader::Outcome outcome) { deliver(std::move(outcome)); });
    }
    refresh();
}

void Session::push_navigation() {
    runner_.edit([&](Controls& controls) {
        controls.input.view = controls_.input.view;
        controls.input.camera = controls_.input.camera;
    });
}

void Session::handle_pointer(const PointerEvent& event) {
    if (plan() == nullptr) return;
    if (navigator_.handle(event, *plan(), status_.screen.extent, controls_.input)) push_navigation();
    const bool listens = plan()->reads(plugin::slot::mouse, plugin::slot::keys - plugin::slot::mouse + 1);
    if (listens && event.pointer != controls_.input.pointer)
        runner_.edit([&](Controls& controls) { controls.input.pointer = event.pointer; });
}

void Session::undo_navigation() {
    navigator_.undo(controls_.input);
    push_navigation();
}

void Session::navigate_home() {
    navigator_.home(controls_.input);
    push_navigation();
}

}  // namespace easel::control
