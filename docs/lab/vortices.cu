/* easel
title = "Two vortices"
description = "A flow with a colour bar, axes, contours, arrows and measures."
size = [400, 200]
colormap = "coolwarm"
range = "symmetric"
label = "Vorticity (1/s)"
axes = { x = [0, 2], y = [0, 1], x_label = "x (m)", y_label = "y (m)" }
flip = true
contours = 10
arrows = "velocity"

[params]
radius = { default = 0.25, min = 0.05, max = 0.5, help = "Of each vortex, in metres" }

[buffers]
velocity = {}

[measures]
fastest = "max(velocity.norm)"
probe = "screen[140, 130]"

[[passes]]
kernel = "flow"
target = "velocity"

[[passes]]
kernel = "vorticity"
*/
#include <easel/kernel.h>

using namespace easel;

// A Gaussian vortex, at the offset `d` from its centre.
__device__ float2 vortex(float2 d, float radius, float spin) {
    return spin * expf(-dot(d, d) / (radius * radius)) * float2{-d.y, d.x};
}

__device__ float2 flow(float2 uv, float time, float radius) {
    const float2 metres{2 * uv.x, uv.y};
    return vortex(metres - float2{0.7f, 0.5f + 0.15f * sinf(time)}, radius, 3 + sinf(2 * time)) +
           vortex(metres - float2{1.3f, 0.45f}, radius, -2.5f);
}

// The curl, by central differences. The picture is one metre high.
__device__ float vorticity(int2 at, int2 size, const float2* velocity) {
    const auto v = [&](int dx, int dy) { return velocity[clamped_index({at.x + dx, at.y + dy}, size)]; };
    return (v(1, 0).y - v(-1, 0).y - v(0, 1).x + v(0, -1).x) * size.y / 2;
}
