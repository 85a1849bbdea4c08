/* easel
title = "Bloom"
description = "Neon that glows: the brightest light is blurred at half size and added back."
tonemap = "aces"

[params]
strength = { default = 1, min = 0, max = 4, help = "How much glow is added" }
threshold = { default = 0.5, min = 0, max = 8, help = "Only light above this glows" }
levels = { default = 6, min = 1, max = 8, help = "Blurs, each twice as wide as the last" }
spread = { default = 0.68, min = 0, max = 1, help = "The share of light that each blur passes to the next wider one" }
sides = { default = 6, min = 3, max = 12, help = "Sides of each neon tube" }

[buffers]
scene = {}
bright = { size = "screen.size / 2" }
glow = { size = "bright.size" }

[[passes]]
kernel = "neon"
target = "scene"

[[passes]]
kernel = "keep_bright"
target = "bright"
args = { full = "scene.size" }

[[passes]]
kernel = ["blur_across", "blur_down"]
target = "glow"
repeat = "levels"
args = { old = "glow.previous" }

[[passes]]
kernel = "combine"
args = { small = "glow.size" }
*/
#include <easel/kernel.h>

using namespace easel;

// The scene has a high dynamic range: a tunnel of thin polygons, many times brighter than white.
__device__ float3 neon(float2 uv, float2 size, float time, int sides) {
    const float2 p = (uv - 0.5f) * size / size.y;
    const float radius = length(p);
    const float angle = atan2f(p.y, p.x);
    const float sector = 2 * pi / sides;
    float3 color{0.002f, 0.002f, 0.006f};
    for (int tube = 0; tube < 9; ++tube) {
        const float apothem = 0.78f * exp2f(-0.47f * tube);
        if (radius < 0.9f * apothem - 2 / size.y || radius > 2.1f * apothem) continue;
        // Folding the angle into one sector turns the distance to a regular polygon into the distance to a line.
        const float turned = angle + 0.1f * time + 0.17f * tube * cosf(0.4f * time);
        const float distance = fabsf(radius * cosf((fract(turned / sector) - 0.5f) * sector) - apothem);
        const float coverage = clamp((0.0008f + 0.004f * apothem - distance) * size.y + 0.5f, 0.0f, 1.0f);
        if (coverage == 0) continue;
        const float spark = powf(0.5f + 0.5f * cosf(angle - 1.3f * time + 2.4f * tube), 8);
        const float3 gas = tube % 3 == 0 ? float3{0.02f, 0.4f, 1} : float3{1, tube % 3 == 1 ? 0.03f : 0.25f, 0.04f};
        color += (gas + float3{0, 0, tube % 3 == 1 ? 0.3f : 0}) * (coverage * (2.5f + 20 * spark));
    }
    return color;
}

// The mean of four pixels' light above the threshold. A blur hides the lost detail, and costs a quarter as much.
__device__ float3 keep_bright(int2 at, const float3* scene, int2 full, float threshold) {
    float3 sum{};
    for (int i = 0; i < 4; ++i) {
        const float3 color = scene[clamped_index(2 * at + int2{i % 2, i / 2}, full)];
        const float peak = fmaxf(color.x, fmaxf(color.y, color.z));
        if (peak > threshold) sum += color * (1 - threshold / peak);
    }
    return sum / 4;
}

// The binomial filter (1 4 6 4 1) / 16 is nearly a Gaussian, and separable: blur across, then down. Spacing its taps
// 1, 2, 4... apart (the "a trous" algorithm) gives ever wider blurs at the same cost.
template <class Read>
__device__ float3 binomial(int2 at, int2 size, int2 gap, Read read) {
    const auto tap = [&](int i) { return read(clamped_index(at + i * gap, size)); };
    return (tap(-2) + tap(2) + 4 * (tap(-1) + tap(1)) + 6 * tap(0)) / 16;
}

// The widest comes first, and fresh light joins at each level. As in Horner's rule, that sums blurs of every width.
__device__ float3 blur_across(int2 at, int2 size, const float3* old, const float3* bright, int iteration, int levels,
                              float spread) {
    return binomial(at, size, {1 << (levels - 1 - iteration), 0},
                    [&](int i) { return iteration == 0 ? bright[i] : mix(bright[i], old[i], spread); });
}

__device__ float3 blur_down(int2 at, int2 size, const float3* old, int iteration, int levels) {
    return binomial(at, size, {0, 1 << (levels - 1 - iteration)}, [&](int i) { return old[i]; });
}

// Bilinear enlargement: a pixel lies a quarter of the way from its own half-size pixel to the next one.
__device__ float3 combine(int2 at, int2 size, const float3* scene, const float3* glow, int2 small, float strength) {
    const int2 next{at.x % 2 * 2 - 1, at.y % 2 * 2 - 1};
    const auto tap = [&](int dx, int dy) { return glow[clamped_index(at / 2 + int2{dx, dy}, small)]; };
    const float3 halo = (9 * tap(0, 0) + 3 * (tap(next.x, 0) + tap(0, next.y)) + tap(next.x, next.y)) / 16;
    return scene[at.y * size.x + at.x] + strength * halo;
}
