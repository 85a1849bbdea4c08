#pragma once

#include "easel/kernel/vector.h"

namespace easel {

/// The orbit camera that the user turns. As in OpenGL, it looks along its own -z, with y up.
struct Camera {
    float to_world[4][4];  ///< By rows.
    float fov;             ///< From top to bottom, in degrees.

    [[nodiscard]] __host__ __device__ float3 position() const {
        return {to_world[0][3], to_world[1][3], to_world[2][3]};
    }

    /// The unit direction through `uv` of a picture of `size` whose row 0 is on top.
    [[nodiscard]] __host__ __device__ float3 direction(float2 uv, int2 size) const {
        const float half_height = tanf(fov * pi / 360);
        const float half_width = half_height * static_cast<float>(size.x) / static_cast<float>(size.y);
        const float3 local{(2 * uv.x - 1) * half_width, (1 - 2 * uv.y) * half_height, -1};
        const auto row = [&](int i) { return dot(float3{to_world[i][0], to_world[i][1], to_world[i][2]}, local); };
        return normalize(float3{row(0), row(1), row(2)});
    }
};

}  // namespace easel
