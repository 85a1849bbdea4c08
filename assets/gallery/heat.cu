/* easel
title = "Heat"
description = "Heat spreading through a plate. Paint with the left button, and cool with the right."
colormap = "inferno"

[params]
steps = { default = 2, min = 0, max = 200, help = "Steps of diffusion per frame" }
cooling = { default = 0.3, min = 0, max = 4, help = "How fast heat is lost to the air, per second" }
torches = { default = 3, min = 0, max = 8, help = "Flames that wander by themselves" }
brush = { default = 0.03, min = 0.005, max = 0.2, log = true, help = "The pointer's radius, in picture heights" }
rows = { default = 270, min = 16, max = 2160, log = true, help = "Rows of the plate's grid" }

[buffers.heat]
size = ["rows * screen.width / screen.height", "rows"]
filter = "linear"
coordinates = "unit"

[[passes]]
kernel = "ignite"
target = "heat"
once = true

[[passes]]
kernel = "paint"
target = "heat"

[[passes]]
kernel = "diffuse"
target = "heat"
repeat = "steps"
args = { old = "heat.previous" }

[[passes]]
kernel = "show"
*/
#include <easel/kernel.h>

using namespace easel;

// Each torch follows a Lissajous curve. The result is in cells.
__device__ float2 torch(int i, float time, float2 size) {
    const float2 swing{sinf((0.7f + 0.11f * i) * time + 2.1f * i + 1), sinf((2.1f - 0.27f * i) * time + 2.6f * i)};
    return size * (0.5f + float2{0.42f, 0.38f} * swing);
}

// A Gaussian profile across the segment from `from` to `to`, so that a fast stroke leaves no gaps.
__device__ float stroke(float2 p, float2 from, float2 to, float radius) {
    const float2 along = to - from;
    const float2 miss = p - from - along * clamp(dot(p - from, along) / (dot(along, along) + 1e-6f), 0.0f, 1.0f);
    const float r2 = dot(miss, miss) / (radius * radius);
    return r2 < 12 ? expf(-r2) : 0;
}

// The plate starts as if three torches had been burning for a while: a trail widens as the square root of its age.
__device__ float ignite(float2 uv, float2 size, float time) {
    float hottest = 0;
    for (int i = 0; i < 3; ++i) {
        float2 later = torch(i, time, size);
        for (int k = 0; k < 50; ++k) {
            const float age = 0.06f * k;
            const float2 earlier = torch(i, time - age - 0.06f, size);
            const float widening = sqrtf(1 + 3.2f * age);
            const float profile = stroke(uv * size, earlier, later, 0.02f * size.y * widening);
            if (profile > 0) hottest = fmaxf(hottest, profile * expf(-0.3f * age) / widening);
            later = earlier;
        }
    }
    return hottest;
}

// Sources, and Newton's law of cooling. Each cell needs only itself, so this works in place.
__device__ float paint(int at, float2 uv, float2 size, const float* heat, float time, float dt, float cooling,
                       int torches, float brush, float2 mouse, float2 mouse_delta, unsigned buttons) {
    const float2 p = uv * size;
    float u = heat[at] * expf(-cooling * dt);
    for (int i = 0; i < torches; ++i)
        u = fmaxf(u, 1.1f * stroke(p, torch(i, time - dt, size), torch(i, time, size), 0.02f * size.y));
    if (buttons == 0) return u;
    return mix(u, (buttons & button::left) != 0 ? 1.1f : 0.0f, stroke(p, mouse - mouse_delta, mouse, brush * size.y));
}

// The heat equation, du/dt = laplacian u, by forward Euler and the five-point stencil. It is stable for time steps up
// to 1/4. A cell beyond the edge repeats its neighbour, so no heat crosses there (a Neumann boundary).
__device__ float diffuse(int2 at, int2 size, const float* old) {
    const auto u = [&](int dx, int dy) { return old[clamped_index(at + int2{dx, dy}, size)]; };
    return u(0, 0) + 0.2f * ((u(-1, 0) + u(1, 0)) + (u(0, -1) + u(0, 1)) - 4 * u(0, 0));
}

// Asking for a texture gets the same buffer with filtering. The power lifts faint warmth into view.
__device__ float show(float2 uv, cudaTextureObject_t heat) { return powf(tex2D<float>(heat, uv.x, uv.y), 0.65f); }
