#include "engine/camera.h"

#include <cmath>
#include <numbers>

namespace easel::engine {

std::array<double, 17> camera_numbers(const Orbit& orbit) {
    const double yaw = orbit.yaw * std::numbers::pi / 180;
    const double pitch = orbit.pitch * std::numbers::pi / 180;
    const std::array right{std::cos(yaw), 0.0, -std::sin(yaw)};
    const std::array up{-std::sin(pitch) * std::sin(yaw), std::cos(pitch), -std::sin(pitch) * std::cos(yaw)};
    const std::array back{std::cos(pitch) * std::sin(yaw), std::sin(pitch), std::cos(pitch) * std::cos(yaw)};
    std::array<double, 17> numbers{};
    for (std::size_t row = 0; row < 3; ++row) {
        numbers[4 * row] = right[row];
        numbers[4 * row + 1] = up[row];
        numbers[4 * row + 2] = back[row];
        numbers[4 * row + 3] = orbit.target[row] + orbit.distance * back[row];
    }
    numbers[15] = 1;
    numbers[16] = orbit.fov;
    return numbers;
}

Geometry geometry_for(const Orbit& camera) {
    // The near plane, as a share of the distance to the camera's target.
    constexpr double nearest_share = 0.01;
    return {.camera = camera_numbers(camera), .nearest = camera.distance * nearest_share};
}

plugin::View shown_view(const plugin::Settings& settings, const std::optional<plugin::View>& chosen, Extent screen) {
    const plugin::View view = chosen.value_or(settings.view);
    return settings.square_pixels ? with_square_pixels(view, screen) : view;
}

plugin::View with_square_pixels(plugin::View view, Extent screen) {
    const double stretch = std::abs((view[3] - view[1]) / screen.height / ((view[2] - view[0]) / screen.width));
    const std::size_t axis = stretch > 1 ? 0 : 1;
    const double growth = (view[axis + 2] - view[axis]) * ((stretch > 1 ? stretch : 1 / stretch) - 1) / 2;
    view[axis] -= growth;
    view[axis + 2] += growth;
    return view;
}

}  // namespace easel::engine
