/* easel
colormap = "inferno"

[params]
steps = { default = 8, min = 0, max = 64, help = "Steps of diffusion per frame" }

[buffers.heat]
format = "r32f"

[[passes]]
kernel = "ignite"
target = "heat"
once = true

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

// Runs at the start, and at each reset.
__device__ float ignite(float2 uv) { return length(uv - 0.5f) < 0.1f ? 1.0f : 0.0f; }

// One step: each cell becomes the mean of itself and its four neighbours. Holding a button adds heat.
__device__ float diffuse(int2 at, int2 size, const float* old, float2 mouse, int buttons) {
    if (buttons != 0 && length(to_float(at) - mouse) < 12) return 1;
    const auto cell = [&](int dx, int dy) { return old[clamped_index(at + int2{dx, dy}, size)]; };
    return (cell(0, 0) + cell(-1, 0) + cell(1, 0) + cell(0, -1) + cell(0, 1)) / 5;
}

__device__ float show(int at, const float* heat) { return heat[at]; }
