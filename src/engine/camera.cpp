#include "engine/camera.h"

#include <cmath>
#include <numbers>

namespace easel::engine {

std::array<double, 17> camera_numbers(const plugin::Orbit& orbit) {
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

}  // namespace easel::engine
