#pragma once

#include "control/launch.h"
#include "engine/runner.h"

namespace easel::control {

/// A running plugin as an interactive front end sees it: its controls, its transport and its pictures.
/// It belongs to one thread.
class Session {
public:
    /// With `frames`, time moves by a fixed step and stops after that many. `notify` is called from another thread
    /// whenever there is something new to show.
    Session(Launch launch, std::optional<std::int64_t> frames, std::function<void()> notify);

    /// Brings `status` and `controls` up to date.
    void refresh();
    [[nodiscard]] const engine::Status& status() const { return status_; }
    [[nodiscard]] const engine::Controls& controls() const { return controls_; }
    [[nodiscard]] const Launch& launch() const { return launch_; }
    [[nodiscard]] const backend::Device& device() const { return *launch_.opened.device; }

    /// Clamps to the parameter's range and rounds to its step.
    void set_param(const plugin::Param& param, plugin::Numbers value);
    void reset_param(const plugin::Param& param);

    void set_playing(bool playing);
    void step() { runner_.step(); }
    void reset() { runner_.reset(launch_.input.time); }
    /// The room that there is for the picture, in pixels. Nothing runs until it is known.
    void set_window(Extent size);

    /// As Runner::take_picture.
    bool take_picture(const std::function<void(const Picture&)>& use, double patience_ms = 0) {
        return runner_.take_picture(use, patience_ms);
    }

private:
    Launch launch_;
    engine::Runner runner_;
    engine::Controls controls_;
    engine::Status status_;
    bool offered_ = false;
};

}  // namespace easel::control
