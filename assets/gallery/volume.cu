/* easel
title = "Volume"
description = "A hydrogen orbital, ray-marched through a 3D texture. Use your own with --input volume=FILE."
camera = { distance = 2.6, yaw = 22, pitch = 18, fov = 36 }

[params]
density = { default = 24, min = 0.1, max = 200, log = true, help = "How strongly the greatest value absorbs light" }
cutoff = { default = 0.02, min = 0, max = 0.99, help = "Values below this share of the range are clear" }
shells = { default = 5, min = 0, max = 16, help = "Gather the fog into this many surfaces of equal value" }
cut = { default = 0, min = 0, max = 1, help = "The share to slice away, from the last slice" }
steps = { default = 96, min = 8, max = 1024, log = true, help = "Samples along the volume's longest side" }

[inputs.volume]
file = "data/orbital.npy.gz"
format = "r32f"
filter = "linear"
coordinates = "unit"

[buffers]
bricks = { size = "volume.size / 4" }
limits = { size = [1] }

[[passes]]
kernel = "measure_brick"
target = "bricks"
once = true
args = { voxels = "volume.size" }

[[passes]]
kernel = "measure_all"
target = "limits"
once = true
args = { n = "bricks.count" }

[[passes]]
kernel = "march"
args = { voxels = "volume.size", grid = "bricks.size", spacing = [1, 1, 1] }
*/
#include <easel/kernel.h>

using namespace easel;

// The least and greatest value in each brick of 4 x 4 x 4 voxels, and in the border that filtering reaches into.
__device__ float2 measure_brick(int3 at, const float* volume, int3 voxels) {
    const int3 first = max(4 * at - 1, int3{});
    const int3 last = min(4 * at + 4, voxels - 1);
    float2 range{3.4e38f, -3.4e38f};
    for (long long z = first.z; z <= last.z; ++z) {
        for (int y = first.y; y <= last.y; ++y) {
            for (int x = first.x; x <= last.x; ++x) {
                const float value = volume[(z * voxels.y + y) * voxels.x + x];
                if (isfinite(value)) range = {fminf(range.x, value), fmaxf(range.y, value)};
            }
        }
    }
    return range;
}

// The same for the whole volume. This runs once; heatmap.cu has a faster way.
__device__ float2 measure_all(const float2* bricks, int n) {
    float2 range = bricks[0];
    for (int i = 1; i < n; ++i) range = {fminf(range.x, bricks[i].x), fmaxf(range.y, bricks[i].y)};
    return range;
}

// Where a ray enters and leaves a box, by the slab method: it is inside while it is between all three pairs of planes.
__device__ float2 cross_box(float3 origin, float3 direction, float3 low, float3 high) {
    const float3 enter = min((low - origin) / direction, (high - origin) / direction);
    const float3 leave = max((low - origin) / direction, (high - origin) / direction);
    return {fmaxf(fmaxf(enter.x, enter.y), fmaxf(enter.z, 0)), fminf(fminf(leave.x, leave.y), leave.z)};
}

__device__ float3 march(int2 at, float2 uv, int2 size, Camera camera, cudaTextureObject_t volume, float3 voxels,
                        const float2* bricks, int3 grid, const float2* limits, const float3* screen, int sample,
                        float density, float cutoff, int shells, float cut, int steps, float3 spacing) {
    // Each frame starts its rays at other depths, and the frames are averaged until the grain is gone.
    const float3 so_far = screen[at.y * size.x + at.x];
    if (sample >= 64) return so_far;
    const float jitter = fract(Random::seeded(at.x, at.y).uniform() + 0.618034f * sample);

    // The box is centred, and its longest side runs from -1 to 1. Row 0 is on top.
    const float3 sides = voxels * spacing;
    const float3 corner = sides / fmaxf(sides.x, fmaxf(sides.y, sides.z));
    const float2 range = limits[0];
    const float3 scale = float3{0.5f, -0.5f, 0.5f} / corner;
    const auto is_clear = [&](float3 p) {
        const float3 q = (0.5f + scale * p) * voxels / 4;
        const int3 whole{static_cast<int>(q.x), static_cast<int>(q.y), static_cast<int>(q.z)};
        const int3 brick = min(max(whole, int3{}), grid - 1);
        return bricks[(brick.z * grid.y + brick.y) * grid.x + brick.x].y <= mix(range.x, range.y, cutoff);
    };
    const auto level_at = [&](float3 p) {
        const float3 q = 0.5f + scale * p;
        return (tex3D<float>(volume, q.x, q.y, q.z) - range.x) / (range.y - range.x);
    };
    const float3 direction = camera.direction(uv, size);
    const float2 inside = cross_box(camera.position(), direction, -corner, corner * float3{1, 1, 1 - 2 * cut});

    // The emission-absorption model, composited from front to back.
    const float stride = 2.0f / steps;
    float3 color{};
    float transmittance = 1;
    for (int i = 0; i < 2 * steps && transmittance > 0.005f; ++i) {
        const float t = inside.x + (i + jitter) * stride;
        if (!(t < inside.y)) break;
        const float3 p = camera.position() + t * direction;
        if (is_clear(p)) continue;  // Empty-space skipping: a brick costs much less to read than the texture.
        const float level = level_at(p);
        if (!(level > cutoff)) continue;

        // The transfer function turns a value into absorption and colour.
        const float tone = sqrtf(level);
        float absorption = density * level;
        float3 glow = colormap::turbo(0.9f * tone - 0.08f);
        if (shells > 0) {
            const float peak = smoothstep(0.25f, 0, fabsf(fract(tone * shells) - 0.5f));
            if (peak == 0) continue;
            absorption *= 3 * peak;
            // A surface of equal value faces along the gradient, so its slope towards the lamp shades it.
            const auto rise = [&](float3 d) { return level_at(p + 0.03f * d) - level; };
            const float3 gradient{rise({1, 0, 0}), rise({0, 1, 0}), rise({0, 0, 1})};
            const float facing =
                fabsf(dot(gradient, normalize(float3{0, 0.8f, 0} - direction))) / (length(gradient) + 1e-9f);
            glow = glow * (0.6f + 0.65f * facing) + 0.45f * powf(facing, 40);
        }

        // The Beer-Lambert law.
        const float opacity = 1 - expf(-absorption * stride);
        color += transmittance * opacity * glow;
        transmittance *= 1 - opacity;
    }
    color += transmittance * float3{0.03f, 0.03f, 0.07f};
    return sample == 0 ? color : mix(so_far, color, 1.0f / (sample + 1));
}
