#pragma once

#include "control/launch.h"
#include "control/navigator.h"
#include "engine/reloader.h"
#include "engine/runner.h"

namespace easel::control {

struct SessionOptions {
    /// Time moves by a fixed step, and stops after this many frames.
    std::optional<std::int64_t> frames;
    engine::FaultPolicy faults;
    /// The fault that ended the last process. Nothing is launched until the next save, or until the user says so.
    std::string halted_by;
    /// Called from other threads whenever there is something new to show.
    std::function<void()> notify;
};

/// A running plugin as an interactive front end sees it: its controls, its transport and its pictures. It reloads the
/// plugin on each save. It belongs to one thread.
class Session {
public:
    /// A launch that is not compiled yet is compiled in the background.
    Session(Launch launch, SessionOptions options);

    /// Brings `status` and `controls` up to date.
    void refresh();
    [[nodiscard]] const engine::Status& status() const { return status_; }
    [[nodiscard]] const engine::Controls& controls() const { return controls_; }
    [[nodiscard]] const Launch& launch() const { return launch_; }
    [[nodiscard]] const backend::Device& device() const { return *launch_.opened.device; }
    /// Null until a version has loaded.
    [[nodiscard]] const plugin::Plan* plan() const { return status_.plugin ? &status_.plugin->plan : nullptr; }

    /// Clamps to the parameter's range and rounds to its step.
    void set_param(const plugin::Param& param, plugin::Numbers value);
    void reset_param(const plugin::Param& param);
    void reset_params();
    /// Reloads with these `--input` flags in place of the last ones.
    void set_inputs(const std::vector<std::string>& inputs);
    /// As control::apply_preset.
    std::vector<std::string> load_preset(const std::filesystem::path& file);

    void set_playing(bool playing);
    void step() { runner_.step(); }
    void reset() { runner_.reset(launch_.start_time); }
    void set_speed(double speed);
    /// Pauses at `time`.
    void scrub(double time);
    /// Lets a plugin that keeps its resolution take the window's next one, which starts it again.
    void refit() { refit_due_ = true; }
    /// Shows an inspection in place of the plugin's picture, until it is called with none.
    void inspect(const std::optional<engine::Inspection>& inspection);
    void profile(bool enabled);
    void tune() { runner_.tune(); }
    /// The room that there is for the picture, in pixels. Nothing runs until it is known.
    void set_window(Extent size);

    void handle_pointer(const PointerEvent& event);
    [[nodiscard]] const Navigator& navigator() const { return navigator_; }
    void undo_navigation();
    void navigate_home();

    /// As Runner::take_picture.
    bool take_picture(const std::function<void(const Picture&)>& use, double patience_ms = 0) {
        return runner_.take_picture(use, patience_ms);
    }

private:
    void deliver(engine::Reloader::Outcome outcome);
    /// Hands the runner this thread's copy of the view and the camera.
    void push_navigation();

    Launch launch_;
    std::optional<Unfinished> unfinished_;  ///< The reloader's thread has it, once that has started.
    engine::Runner runner_;
    engine::Controls controls_;
    engine::Status status_;
    Navigator navigator_;
    bool refit_due_ = false;
    std::optional<engine::Reloader> reloader_;
};

}  // namespace easel::control
