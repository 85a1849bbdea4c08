#pragma once

#include "control/front_end.h"
#include "present/path.h"
#include "studio/recording.h"

namespace easel::studio {

struct StudioOptions {
    present::Path present = present::Path::automatic;
    bool vsync = true;
    std::string screenshot;  ///< Where to save the window on leaving, if anywhere.
    /// Without any, they are read from the user's file, and written back on leaving.
    std::optional<control::Preferences> preferences = control::Preferences{};
    /// How the last process left the window, if this one follows a fault.
    std::optional<std::pair<control::WindowPlace, control::Preferences>> resumed;
    /// Says on standard error what runs the kernels, and how pictures reach the window.
    bool introduces_itself = false;
    /// Shared, so that a program that must end at once can finish it.
    std::shared_ptr<Recording> recording = std::make_shared<Recording>();
    double recording_fps = 60;
    /// Called within the Controls tab.
    std::function<void()> draw_own_widgets;
};

}  // namespace easel::studio
