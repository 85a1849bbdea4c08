/* easel
title = "Heat map"
description = "A matrix in colour, from its least value to its greatest. Use your own with --input matrix=FILE."
view = [0, 0, 1, 1]

[params]
palette = { choices = ["viridis", "magma", "inferno", "plasma", "turbo", "coolwarm", "grey"], help = "The colour map" }
smooth = { default = true, help = "Interpolate between cells" }
contours = { default = 16, min = 0, max = 64, help = "Bands between contour lines, when smooth" }
relief = { default = 0.5, min = 0, max = 2, help = "Shade slopes as if lit from the top left, when smooth" }

[inputs.matrix]
file = "data/terrain.npy"
format = "r32f"
rescale = true

[buffers]
partial = { size = ["matrix.count / 8192"] }
limits = { size = [1] }

[[passes]]
kernel = "reduce<float>"
target = "partial"
block = [256]
grid = ["partial.count"]
args = { values = "matrix", n = "matrix.count", out = "partial" }

[[passes]]
kernel = "reduce<float2>"
target = "limits"
block = [256]
grid = [1]
args = { values = "partial", n = "partial.count", out = "limits" }

[[passes]]
kernel = "show"
args = { cells = ["matrix.width", "matrix.height"] }
*/
#include <easel/kernel.h>

using namespace easel;

// A range is a float2: the least value, then the greatest. NaN and infinity have the empty range, so they drop out.
__device__ float2 empty_range() { return {3.4e38f, -3.4e38f}; }
__device__ float2 range_of(float value) { return isfinite(value) ? float2{value, value} : empty_range(); }
__device__ float2 range_of(float2 range) { return range; }
__device__ float2 merge(float2 a, float2 b) { return {fminf(a.x, b.x), fmaxf(a.y, b.y)}; }

// A butterfly reduction: after five exchanges of registers, all 32 threads of a warp hold the range of them all.
__device__ float2 merge_warp(float2 range) {
    for (int lanes = 16; lanes > 0; lanes /= 2)
        range = merge(range, {__shfl_xor_sync(~0U, range.x, lanes), __shfl_xor_sync(~0U, range.y, lanes)});
    return range;
}

// Each block writes the range of its share of the values. A second launch, of one block, merges those.
template <class Value>
__global__ void reduce(const Value* values, long long n, float2* out) {
    float2 range = empty_range();
    grid_stride(n, [&](long long i) { range = merge(range, range_of(values[i])); });
    range = merge_warp(range);

    // Warps meet in shared memory, and the first one finishes.
    __shared__ float2 warps[32];
    if (threadIdx.x % 32 == 0) warps[threadIdx.x / 32] = range;
    __syncthreads();
    if (threadIdx.x >= 32) return;
    range = merge_warp(threadIdx.x < blockDim.x / 32 ? warps[threadIdx.x] : empty_range());
    if (threadIdx.x == 0) out[blockIdx.x] = range;
}

__device__ float3 color_of(float level, int palette) {
    switch (palette) {
        case 0: return colormap::viridis(level);
        case 1: return colormap::magma(level);
        case 2: return colormap::inferno(level);
        case 3: return colormap::plasma(level);
        case 4: return colormap::turbo(level);
        case 5: return colormap::coolwarm(level);
        default: return splat<float3>(level);
    }
}

__device__ float3 show(float2 uv, float2 size, float4 view, const float* matrix, int2 cells, const float2* limits,
                       int palette, bool smooth, int contours, float relief) {
    // At first the matrix fills the picture, with row 0 on top.
    const float2 span = float2{view.z - view.x, view.w - view.y} * to_float(cells);
    const float2 p = float2{view.x, view.y} * to_float(cells) + uv * span;
    const float3 blank{0.1f, 0.1f, 0.12f};
    if (p.x < 0 || p.y < 0 || p.x >= cells.x || p.y >= cells.y) return blank;

    // Halved, so that the difference of any two floats is finite.
    const float2 range = limits[0] / 2;
    const auto cell = [&](int x, int y) {
        return (matrix[clamped_index({x, y}, cells)] / 2 - range.x) / (range.y > range.x ? range.y - range.x : 1);
    };
    const auto bilinear = [&](float2 q) {
        const int x = floorf(q.x - 0.5f);
        const int y = floorf(q.y - 0.5f);
        const float across = q.x - 0.5f - x;
        return mix(mix(cell(x, y), cell(x + 1, y), across), mix(cell(x, y + 1), cell(x + 1, y + 1), across),
                   q.y - 0.5f - y);
    };
    const float nearest = cell(p.x, p.y);
    if (!isfinite(nearest)) return blank;
    if (!smooth) return color_of(nearest, palette);

    // The gradient, per cell, by central differences. Beside a missing value there is none.
    const float level = bilinear(p);
    const float2 slope{bilinear(p + float2{0.5f, 0}) - bilinear(p - float2{0.5f, 0}),
                       bilinear(p + float2{0, 0.5f}) - bilinear(p - float2{0, 0.5f})};
    if (!isfinite(level + slope.x + slope.y)) return color_of(nearest, palette);
    float light = 1 + 0.5f * tanhf(0.2f * relief * cells.y * (slope.x + slope.y));

    // The height above a contour, over the slope per pixel, is the distance to it in pixels.
    const float bands_per_pixel = contours * length(slope * span / size);
    if (bands_per_pixel > 0) {
        const float pixels = fabsf(fract(level * contours + 0.5f) - 0.5f) / bands_per_pixel;
        light *= mix(0.68f, 1.0f, smoothstep(0.2f, 1.1f, pixels));
    }
    return light * color_of(level, palette);
}
