#pragma once

#include "engine/engine.h"

namespace easel::control {

/// What the pointer did during one update of a front end.
struct PointerEvent {
    engine::Pointer pointer;
    double wheel = 0;  ///< Notches; positive is away from the user.
    bool shift = false;
};

/// Turns pointer movement into changes of the view and the camera. Dragging with the middle button pans the view or
/// orbits the camera, and so does the left one unless the plugin reads `buttons`; with shift it zooms to a box, or
/// moves the camera's target. The wheel zooms.
class Navigator {
public:
    /// Returns whether it changed `input`.
    bool handle(const PointerEvent& event, const plugin::Plan& plan, Extent screen, engine::FrameInput& input);

    [[nodiscard]] bool can_undo() const { return !history_.empty(); }
    void undo(engine::FrameInput& input);
    /// Goes back to where the plugin starts; that too can be undone.
    void home(engine::FrameInput& input);

    /// Two corners of the box being dragged, as fractions of the picture as shown.
    [[nodiscard]] std::optional<std::array<double, 4>> box() const;

private:
    using Point = std::array<double, 2>;
    struct Place {
        std::optional<plugin::View> view;
        std::optional<plugin::Orbit> camera;
    };

    void remember(const engine::FrameInput& input);

    std::vector<Place> history_;
    Point last_{};
    std::optional<Point> box_start_;
    bool dragging_ = false;
    bool drag_remembered_ = false;
    bool wheel_remembered_ = false;
};

}  // namespace easel::control
