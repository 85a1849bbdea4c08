/* easel
title = "Life"
description = "Conway's Game of Life, coloured by age. Sow cells with the left button, and clear them with the right."

[params]
rows = { default = 72, min = 8, max = 2160, log = true, help = "Rows of cells" }
pace = { default = 4, min = 1, max = 60, help = "Frames per generation" }
density = { default = 0.3, min = 0, max = 1, help = "The share of cells alive at the start" }
trails = { default = 0.86, min = 0, max = 0.99, help = "How much of a dead cell's glow outlasts a generation" }
rain = { default = true, help = "Sow a random patch now and then, so that the board never settles" }

[buffers.board]
size = ["rows * screen.width / screen.height", "rows"]

[[passes]]
kernel = "sow"
target = "board"
when = ["density"]

# A random soup takes some generations to grow the familiar shapes.
[[passes]]
kernel = "live"
target = "board"
when = ["density"]
repeat = 24
args = { old = "board.previous", frame = 0, buttons = 0, rain = false }

[[passes]]
kernel = "live"
target = "board"
args = { old = "board.previous" }

[[passes]]
kernel = "show"
args = { cells = "board.size" }
*/
#include <easel/kernel.h>

using namespace easel;

// A cell is one number. Above 0 it is alive, and that is its age; a dead cell's glow fades from -1 towards 0.
__device__ float sow(int2 at, float density) { return Random::seeded(at.x, at.y).uniform() < density ? 1 : 0; }

__device__ float live(int2 at, int2 size, const float* old, int frame, int pace, float trails, bool rain, float2 mouse,
                      unsigned buttons) {
    const float cell = old[at.y * size.x + at.x];
    const float coin = Random::seeded(at.x, at.y, frame).bits() % 2;
    if (buttons != 0 && length(to_float(at) + 0.5f - mouse) < 1 + size.y / 30.0f)
        return (buttons & button::left) != 0 ? coin : 0;
    if (frame % pace != 0) return cell;
    if (rain && frame / pace % 16 == 15) {
        Random where = Random::seeded(frame);
        if (length(to_float(at) - float2{where.uniform(), where.uniform()} * to_float(size)) < 4) return coin;
    }

    // The rule B3/S23 on a torus: a cell is born with three of its eight neighbours, and survives with two or three.
    int neighbours = cell > 0 ? -1 : 0;
    for (int dy = -1; dy <= 1; ++dy) {
        for (int dx = -1; dx <= 1; ++dx) neighbours += old[wrapped_index(at + int2{dx, dy}, size)] > 0 ? 1 : 0;
    }
    if (cell > 0) return neighbours == 2 || neighbours == 3 ? cell + 1 : -1;
    return neighbours == 3 ? 1 : cell * trails;
}

// Living cells are discs that turn from gold to teal as they age, and dead ones shrink away.
__device__ float3 show(float2 uv, float2 size, const float* board, int2 cells) {
    const float2 p = uv * to_float(cells);
    const float cell = board[clamped_index({static_cast<int>(p.x), static_cast<int>(p.y)}, cells)];
    const float3 ground{0.04f, 0.04f, 0.09f};
    const float3 color = cell > 0 ? mix(float3{1, 0.86f, 0.5f}, float3{0.2f, 0.8f, 0.8f}, smoothstep(1, 12, cell))
                                  : mix(float3{0.1f, 0.09f, 0.26f}, float3{0.66f, 0.16f, 0.42f}, cell * cell);
    const float radius = cell > 0 ? 0.46f : 0.1f + 0.3f * sqrtf(-cell);
    const float cell_pixels = size.y / cells.y;
    if (cell_pixels < 3) return color;
    const float inside = radius - length(float2{fract(p.x), fract(p.y)} - 0.5f);
    return mix(ground, color, clamp(inside * cell_pixels + 0.5f, 0.0f, 1.0f));
}
