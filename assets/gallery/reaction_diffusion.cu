/* easel
title = "Reaction-diffusion"
description = "Gray and Scott's two chemicals grow spots and stripes. The left button seeds, and the right wipes."

[params]
feed = { default = 0.037, min = 0.01, max = 0.09, help = "How fast u is supplied" }
removal = { default = 0.0615, min = 0.04, max = 0.07, help = "How fast v is removed: the kill rate" }
variety = { default = 0.003, min = 0, max = 0.01, help = "How far removal strays across the picture" }
steps = { default = 12, min = 0, max = 200, help = "Steps per frame" }
rows = { default = 180, min = 32, max = 2160, log = true, help = "Rows of the grid" }

[buffers.mixture]
size = ["rows * screen.width / screen.height", "rows"]
filter = "linear"
coordinates = "unit"

[[passes]]
kernel = "seed"
target = "mixture"
once = true

# A head start, so that there is a pattern to see at once.
[[passes]]
kernel = "react"
target = "mixture"
once = true
repeat = 600
args = { old = "mixture.previous", buttons = 0 }

[[passes]]
kernel = "react"
target = "mixture"
repeat = "steps"
args = { old = "mixture.previous" }

[[passes]]
kernel = "show"
args = { cells = "mixture.size" }
*/
#include <easel/kernel.h>

using namespace easel;

// A cell holds the concentrations (u, v). There is u everywhere at first, and v in scattered patches.
__device__ float2 seed(int2 at) {
    return noise({at.x / 7.0f, at.y / 7.0f, 0}) > 0.84f ? float2{0.5f, 0.25f} : float2{1, 0};
}

// The reaction u + 2v -> 3v, with u diffusing twice as fast as v, which is what lets Turing patterns form:
//   du/dt = 0.2 laplacian u - u v^2 + feed (1 - u)
//   dv/dt = 0.1 laplacian v + u v^2 - (feed + removal) v
__device__ float2 react(int2 at, int2 size, const float2* old, float time, float feed, float removal, float variety,
                        float2 mouse, unsigned buttons) {
    if (buttons != 0 && length(to_float(at) - mouse) < size.y / 30.0f)
        return (buttons & button::left) != 0 ? float2{0.5f, 0.25f} : float2{1, 0};

    const auto cell = [&](int dx, int dy) { return old[clamped_index(at + int2{dx, dy}, size)]; };
    const float2 here = cell(0, 0);
    // The nine-point Laplacian is nearly the same in all directions, so stripes do not follow the grid.
    const float2 sides = cell(-1, 0) + cell(1, 0) + cell(0, -1) + cell(0, 1);
    const float2 corners = cell(-1, -1) + cell(1, -1) + cell(-1, 1) + cell(1, 1);
    const float2 laplacian = (4 * sides + corners - 20 * here) / 6;

    const float triangle_wave = 4 * fabsf(fract(0.5f * at.x / size.x + 0.02f * time) - 0.5f) - 1;
    const float reaction = here.x * here.y * here.y;
    const float2 change{feed * (1 - here.x) - reaction, reaction - (feed + removal + variety * triangle_wave) * here.y};
    const float2 next = here + float2{0.2f, 0.1f} * laplacian + change;
    // Dropping traces of v keeps subnormal numbers, which are slow on a CPU, out of the empty regions.
    return {next.x, next.y > 1e-9f ? next.y : 0};
}

// Shows v as a glossy relief.
__device__ float3 show(float2 uv, cudaTextureObject_t mixture, float2 cells) {
    const auto v = [&](float dx, float dy) {
        return tex2D<float2>(mixture, uv.x + dx / cells.x, uv.y + dy / cells.y).y;
    };
    const float left = v(-0.5f, 0);
    const float right = v(0.5f, 0);
    const float3 normal = normalize(float3{left - right, v(0, -0.5f) - v(0, 0.5f), 0.1f});
    const float height = (left + right) / 2;

    const float3 ground = mix(float3{0.01f, 0.05f, 0.12f}, float3{0.02f, 0.3f, 0.38f}, smoothstep(0, 0.16f, height));
    const float3 coral = mix(float3{0.95f, 0.3f, 0.28f}, float3{1, 0.76f, 0.5f}, smoothstep(0.2f, 0.42f, height));
    const float raised = smoothstep(0.15f, 0.2f, height);
    const float facing = fmaxf(dot(normal, normalize(float3{-0.4f, -0.5f, 1})), 0);
    return mix(ground, coral, raised) * (0.4f + 0.7f * facing) + 0.3f * raised * powf(facing, 40);
}
