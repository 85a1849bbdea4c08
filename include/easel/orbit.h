#pragma once

#include <array>

namespace easel {

/// A camera that looks at `target` from `distance` away, with y up. Angles are in degrees.
struct Orbit {
    std::array<double, 3> target{};
    double distance = 3;
    double yaw = 0;
    double pitch = 0;
    double fov = 45;  ///< From top to bottom.
    friend bool operator==(const Orbit&, const Orbit&) = default;
};

}  // namespace easel
