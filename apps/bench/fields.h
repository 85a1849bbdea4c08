#pragma once

// The right answers for simulations. Each takes the state before one frame and after it, and works that frame out
// again on the host in double precision.

#include "check.h"

namespace easel::bench {

// As in assets/bench/jacobi.cu.
inline constexpr int jacobi_side = 256;
inline constexpr int jacobi_sweeps = 200;

[[nodiscard]] Check check_jacobi(const HostArray& before, const HostArray& after, double time);

/// Five-point steps of 0.2 with insulated edges, in patches at the corners and where the frame changed most.
[[nodiscard]] Check check_heat(const HostArray& before, const HostArray& after, int steps);

struct Bodies {
    HostArray positions;  ///< x, y, z and mass.
    HostArray velocities;
};

struct GravityStep {
    double seconds = 0;
    double softening_squared = 0;
    double drift_seconds = 0;  ///< How far the bodies move on before they pull.
};

/// The pull of all the bodies on a sample of them.
[[nodiscard]] Check check_gravity(const Bodies& before, const Bodies& after, const GravityStep& step);

}  // namespace easel::bench
