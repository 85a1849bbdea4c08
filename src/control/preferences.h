#pragma once

#include <cstdint>

#include "easel/extent.h"

namespace easel::control {

enum class Resolution : std::uint8_t { window, scaled, fixed };
enum class Tab : std::uint8_t { controls, gallery, inspect, profile, log };

/// How the user left the window. It is kept in window.toml under $XDG_STATE_HOME.
struct Preferences {
    /// Before HiDPI scaling, as all sizes here are.
    static constexpr int least_panel_width = 300;
    static constexpr int most_panel_width = 1200;

    Extent window{1280, 720};
    bool panel = true;
    int panel_width = 320;
    bool vsync = true;
    Tab tab = Tab::controls;
    Resolution resolution = Resolution::window;
    double scale = 0.5;
    Extent fixed{1920, 1080};
    bool records_real_time = false;
    bool all_digits = false;  ///< In the inspector.

    /// The defaults, with a warning on standard error, if the file is damaged.
    [[nodiscard]] static Preferences load();
    /// Only warns if it cannot.
    void save() const;

    /// The resolution for a plugin that has none of its own, given the room in the window.
    [[nodiscard]] Extent resolution_for(Extent room) const;
};

}  // namespace easel::control
