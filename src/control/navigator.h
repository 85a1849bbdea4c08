#pragma once

#include "engine/frame_input.h"

namespace easel::control {

/// What the pointer did during one update of a front end.
struct PointerEvent {
    engine::Pointer pointer;
    double wheel = 0;  ///< Notches; positive is away from the user.
    bool shift = false;
};

/// Where the user has moved to; without either, at home.
struct Place {
    std::optional<plugin::View> view;
    std::optional<Orbit> camera;
};

/// What a drag on a picture moves.
struct Navigable {
    bool orbits = false;
    bool leaves_left_button = false;  ///< The source reads it.
    plugin::View home_view{};
    bool square_pixels = false;
    bool flip = false;
    Orbit home_camera;
    Extent screen;
};

/// Turns pointer movement into changes of the view and the camera. Dragging with the middle button pans the view or
/// orbits the camera, and so does the left one unless the source reads it; with shift it zooms to a box, or
/// moves the camera's target. The wheel zooms.
class Navigator {
public:
    /// Returns whether it changed `place`.
    bool handle(const PointerEvent& event, const Navigable& picture, Place& place);

    [[nodiscard]] bool can_undo() const { return !history_.empty(); }
    void undo(Place& place);
    /// Goes back to where it starts; that too can be undone.
    void home(Place& place);

    /// Two corners of the box being dragged, as fractions of the picture as shown.
    [[nodiscard]] std::optional<std::array<double, 4>> box() const;

private:
    using Point = std::array<double, 2>;
    void remember(const Place& place);

    std::vector<Place> history_;
    Point last_{};
    std::optional<Point> box_start_;
    bool dragging_ = false;
    bool drag_remembered_ = false;
    bool wheel_remembered_ = false;
};

}  // namespace easel::control
