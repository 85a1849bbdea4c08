#pragma once

#include <optional>

#include "control/front_end.h"
#include "gl/window.h"

namespace easel::studio {

/// Where the window is on the desktop, and whether it fills a monitor.
class Placement {
public:
    using Geometry = control::WindowPlace;

    /// Shrinks a window that is larger than its monitor.
    explicit Placement(const gl::Window& window);

    /// In full screen, the one that it will go back to.
    [[nodiscard]] Geometry geometry() const;
    void set_geometry(const Geometry& geometry);
    /// Fills the monitor that the window's centre is on, or goes back.
    void toggle_full_screen();

private:
    GLFWwindow* window_;
    std::optional<Geometry> before_full_screen_;
};

}  // namespace easel::studio
