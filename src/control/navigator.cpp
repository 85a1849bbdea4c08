#include "control/navigator.h"

#include <algorithm>
#include <cmath>

#include "engine/camera.h"

namespace easel::control {
namespace {

using Point = std::array<double, 2>;

constexpr std::size_t longest_history = 200;
constexpr double zoom_per_notch = 0.8;

/// The part of `view` between two corners, given as fractions of the picture as shown.
plugin::View part_of(const plugin::View& view, Point from, Point to, bool flip) {
    const double low = flip ? 1 - to[1] : from[1];
    const double high = flip ? 1 - from[1] : to[1];
    const plugin::View part{std::lerp(view[0], view[2], from[0]), std::lerp(view[1], view[3], low),
                            std::lerp(view[0], view[2], to[0]), std::lerp(view[1], view[3], high)};
    // Past these, doubles can no longer tell the corners apart, or hold them.
    const auto usable = [](double a, double b) {
        return std::abs(a - b) > 1e-14 * std::abs(a) + 1e-300 && std::abs(a - b) < 1e30;
    };
    return usable(part[0], part[2]) && usable(part[1], part[3]) ? part : view;
}

void move_camera(Orbit& camera, Point moved, const PointerEvent& event, Extent screen) {
    camera.distance = std::clamp(camera.distance * std::pow(0.9, event.wheel), 1e-6, 1e9);
    if (!event.shift) {
        camera.yaw = std::remainder(camera.yaw - 270 * moved[0], 360);
        camera.pitch = std::clamp(camera.pitch + 180 * moved[1], -89.0, 89.0);
        return;
    }
    const std::array matrix = engine::camera_numbers(camera);
    const double height = 2 * camera.distance * std::tan(camera.fov * M_PI / 360);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        camera.target[axis] +=
            height * (moved[1] * matrix[4 * axis + 1] - moved[0] * matrix[4 * axis] * screen.width / screen.height);
    }
}

}  // namespace

void Navigator::remember(const Place& place) {
    if (history_.size() == longest_history) history_.erase(history_.begin());
    history_.push_back(place);
}

void Navigator::undo(Place& place) {
    if (history_.empty()) return;
    place = history_.back();
    history_.pop_back();
    wheel_remembered_ = false;
}

void Navigator::home(Place& place) {
    remember(place);
    place = {};
    wheel_remembered_ = false;
}

std::optional<std::array<double, 4>> Navigator::box() const {
    if (!box_start_) return std::nullopt;
    const Point& start = *box_start_;
    return std::array{std::min(start[0], last_[0]), std::min(start[1], last_[1]), std::max(start[0], last_[0]),
                      std::max(start[1], last_[1])};
}

bool Navigator::handle(const PointerEvent& event, const Navigable& picture, Place& place) {
    const bool has_camera = picture.orbits;
    const Extent screen = picture.screen;
    const unsigned navigating = picture.leaves_left_button ? 4U : 5U;
    const bool held = event.pointer.present && (event.pointer.buttons & navigating) != 0;
    const Point at = event.pointer.present ? event.pointer.position : last_;
    const bool was_held = std::exchange(dragging_, held);
    if (held && !was_held) {
        drag_remembered_ = false;
        if (event.shift && !has_camera) box_start_ = at;
    }
    const Point moved = held && was_held && !box_start_ ? Point{at[0] - last_[0], at[1] - last_[1]} : Point{};
    // Notches at one spot are one step of the history.
    wheel_remembered_ = wheel_remembered_ && at == last_;
    last_ = at;

    std::optional<std::array<double, 4>> finished_box;
    if (!held) {
        finished_box = box();
        box_start_.reset();
        if (finished_box &&
            std::min((*finished_box)[2] - (*finished_box)[0], (*finished_box)[3] - (*finished_box)[1]) < 0.005)
            finished_box.reset();
    }
    if (moved == Point{} && event.wheel == 0 && !finished_box) return false;
    if (!std::exchange(event.wheel != 0 ? wheel_remembered_ : drag_remembered_, true)) remember(place);

    if (has_camera) {
        move_camera(place.camera.emplace(Orbit(place.camera.value_or(picture.home_camera))), moved, event, screen);
        return true;
    }
    plugin::View view = place.view.value_or(picture.home_view);
    if (picture.square_pixels) view = engine::with_square_pixels(view, screen);
    const double scale = std::pow(zoom_per_notch, event.wheel);
    Point from{at[0] * (1 - scale) - moved[0], at[1] * (1 - scale) - moved[1]};
    Point to{from[0] + scale, from[1] + scale};
    if (finished_box) {
        from = {(*finished_box)[0], (*finished_box)[1]};
        to = {(*finished_box)[2], (*finished_box)[3]};
    }
    place.view = part_of(view, from, to, picture.flip);
    return true;
}

}  // namespace easel::control
