/* easel
title = "Heat, fused"
description = "Hot and cold tiles melt together, with many steps of diffusion fused into each launch."
colormap = "inferno"

[params]
steps = { default = 10, min = 0, max = 400, help = "Steps of diffusion per frame" }
fused = { default = 10, min = 1, max = 24, help = "Steps per launch. It changes the speed, and never the values" }
tiles = { default = 12, min = 2, max = 200, log = true, help = "Rows of tiles at the start" }

[buffers.heat]
format = "r32f"

[[passes]]
kernel = "ignite"
target = "heat"
when = ["tiles"]

# A block holds 128 by 64 cells, and finishes all but a rim of `fused`. These divisions round up.
[[passes]]
kernel = "diffuse"
target = "heat"
repeat = "steps / fused"
block = [128, 1]
grid = ["heat.width / (128 - 2 * fused)", "heat.height / (64 - 2 * fused)"]
args = { old = "heat.previous" }

[[passes]]
kernel = "show"
*/
#include <easel/kernel.h>

using namespace easel;

// One step of the `heat` plugin does five sums for each eight bytes that it moves, so it waits for memory. Here a block
// reads a patch once, takes several steps on the chip, and writes once. This is called temporal blocking.
//
// A cell on the patch's edge lacks a neighbour, so it goes wrong, and each step carries that one cell further in. After
// n steps all but a rim of n cells, the halo, is still exact. So patches overlap, and each writes only its middle. A
// wider halo saves trips to memory, and wastes more sums.
constexpr int columns = 128;
constexpr int rows = 64;

// Truchet's tiling: two quarter circles on each tile, turned at random, part the plane into hot and cold.
__device__ float ignite(float2 uv, float2 size, int tiles) {
    const float2 p = uv * size * (tiles / size.y);
    const int2 tile{static_cast<int>(p.x), static_cast<int>(p.y)};
    const bool turned = hash(tile.x + hash(tile.y)) % 2 == 1;
    const float2 within{turned ? 1 - fract(p.x) : fract(p.x), fract(p.y)};
    const bool in_corner = length(within) < 0.5f || length(within - 1.0f) < 0.5f;
    return (tile.x + tile.y + turned + in_corner) % 2 == 0 ? 0.95f : 0.1f;
}

// No heat crosses the plate's edge, just as none would if the plate's mirror image lay beyond it (the method of
// images). Filling the halo with that image spares the steps any test for the edge.
__device__ int mirrored(int i, int count) {
    while (i < 0 || i >= count) i = i < 0 ? -1 - i : 2 * count - 1 - i;
    return i;
}

// Room for five blocks on a multiprocessor lets some compute while others load.
__global__ void __launch_bounds__(columns, 5)
    diffuse(float* heat, const float* old, int2 size, int steps, int fused, int iteration) {
    const int column = threadIdx.x;
    const int x = blockIdx.x * (columns - 2 * fused) - fused + column;
    const int top = blockIdx.y * (rows - 2 * fused) - fused;

    // Each thread keeps one column in registers. That needs constant indices, so the loops over it are unrolled.
    float u[rows];
    const float* const source = old + mirrored(x, size.x);
    if (top >= 0 && top + rows <= size.y) {
        // With no tests between them, all these loads are under way at once.
#pragma unroll
        for (int y = 0; y < rows; ++y) u[y] = source[(top + y) * size.x];
    } else {
#pragma unroll
        for (int y = 0; y < rows; ++y) u[y] = source[mirrored(top + y, size.y) * size.x];
    }

    // Columns see their neighbours through shared memory. The odd length puts a warp's 32 columns in different banks.
    __shared__ float patch[columns][rows + 1];
    const float* const left = patch[max(column - 1, 0)];
    const float* const right = patch[min(column + 1, columns - 1)];

    // The last launch of a frame takes the steps that are left.
    for (int step = min(fused, steps - iteration * fused); step > 0; --step) {
#pragma unroll
        for (int y = 0; y < rows; ++y) patch[column][y] = u[y];
        __syncthreads();
        // Adding opposite neighbours first makes a cell and its mirror image round alike.
        float next[rows];
#pragma unroll
        for (int y = 1; y < rows - 1; ++y)
            next[y] = u[y] + 0.2f * ((left[y] + right[y]) + (u[y - 1] + u[y + 1]) - 4 * u[y]);
#pragma unroll
        for (int y = 1; y < rows - 1; ++y) u[y] = next[y];
        __syncthreads();
    }

    if (column < fused || column >= columns - fused || x >= size.x) return;
    const int end = min(rows - fused, size.y - top);
#pragma unroll
    for (int y = 1; y < rows - 1; ++y) {
        if (y >= fused && y < end) heat[(top + y) * size.x + x] = u[y];
    }
}

__device__ float show(int at, const float* heat) { return heat[at]; }
