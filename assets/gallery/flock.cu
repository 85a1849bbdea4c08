/* easel
title = "Flock"
description = "Birds that steer by their neighbours, found by sorting with Thrust. Hold a button to scare them."

[params]
birds = { default = 6000, min = 1, max = 200000, log = true }
alignment = { default = 4, min = 0, max = 20, help = "How hard a bird matches its neighbours' velocity" }
cohesion = { default = 2, min = 0, max = 20, help = "How hard it steers to their centre" }
separation = { default = 6, min = 0, max = 20, help = "How hard it avoids the nearest" }

[[passes]]
call = "hatch"
once = true

[[passes]]
call = "fly"

[[passes]]
call = "draw"
*/
#include <easel/kernel.h>
#include <thrust/binary_search.h>
#include <thrust/device_vector.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/sort.h>

using namespace easel;

// The sky is a torus of square cells, as wide as a bird can see. Lengths are in cells.
constexpr int columns = 64;
constexpr int rows = 36;
constexpr float cruising_speed = 4;

struct Bird {
    float2 position;
    float2 velocity;
};

// The birds in the order of their cells. Those of cell c are from starts[c] up to starts[c + 1].
struct Grid {
    const Bird* birds;
    const int* starts;

    // Visits the birds of the nine cells around a point, each with its offset from that point.
    template <class Visit>
    __device__ void for_each_near(float2 point, Visit visit) const {
        for (int near = 0; near < 9; ++near) {
            const int2 cell{static_cast<int>(point.x) + near % 3 - 1, static_cast<int>(point.y) + near / 3 - 1};
            const int index = wrapped_index(cell, {columns, rows});
            const float2 shift = to_float(cell - int2{index % columns, index / columns}) - point;
            for (int i = starts[index]; i < starts[index + 1]; ++i) visit(birds[i], birds[i].position + shift);
        }
    }
};

// The host's state. Easel starts it over, and frees its memory, at each reset.
static thrust::device_vector<Bird> flock, moved;
static thrust::device_vector<int> cells, starts;

static Grid grid() { return {flock.data().get(), starts.data().get()}; }

__global__ void scatter(Bird* birds, int count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    Random random = Random::seeded(i);
    const float2 position{columns * random.uniform(), rows * random.uniform()};
    // Neighbours start out roughly in line, in whirls.
    const float heading =
        2 * sinf(position.x * 4 * pi / columns) + 2 * cosf(position.y * 2 * pi / rows) + random.uniform();
    birds[i] = {position, cruising_speed * float2{cosf(heading), sinf(heading)}};
}

__global__ void find_cells(int* keys, const Bird* birds, int count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    keys[i] =
        wrapped_index({static_cast<int>(birds[i].position.x), static_cast<int>(birds[i].position.y)}, {columns, rows});
}

// Reynolds' three rules. The weights are those of alignment, cohesion and separation.
__global__ void steer(Bird* after, Grid before, int count, float dt, float3 weights, float2 hawk, float fear) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    const Bird bird = before.birds[i];
    float2 pull{0, 0};
    float2 push{0, 0};
    float seen = 0;
    before.for_each_near(bird.position, [&](const Bird& other, float2 offset) {
        const float squared = dot(offset, offset);
        if (squared >= 1 || &other == &before.birds[i]) return;
        pull = pull + weights.x * (other.velocity - bird.velocity) + weights.y * offset;
        push = push - offset * (0.1f * weights.z * (1 - squared) / (squared + 0.01f));
        seen += 1;
    });
    const float2 away = bird.position - hawk;
    const float2 flight = away * (fear * expf(-dot(away, away) / 30));
    const float2 velocity = cruising_speed * normalize(bird.velocity + dt * (pull / fmaxf(seen, 1) + push + flight));
    const float2 ahead = bird.position + dt * velocity;
    after[i] = {{columns * fract(ahead.x / columns), rows * fract(ahead.y / rows)}, velocity};
}

// Each pixel looks for the birds that cover it, so the grid serves for drawing too.
__global__ void paint(float3* screen, int2 size, Grid birds) {
    const int2 at = thread_xy();
    if (at.x >= size.x || at.y >= size.y) return;
    float3 colour{0.02f, 0.03f, 0.07f};
    birds.for_each_near(
        (to_float(at) + 0.5f) * float2{columns, rows} / to_float(size), [&](const Bird& bird, float2 offset) {
            if (dot(offset, offset) > 0.2f) return;
            const float2 heading = bird.velocity / cruising_speed;
            const float behind = dot(offset, heading);
            const float aside = fabsf(offset.x * heading.y - offset.y * heading.x);
            const float cover =
                clamp((fminf(0.22f - behind, 0.07f + 0.3f * behind - aside)) * size.y / rows + 0.5f, 0.0f, 1.0f);
            colour = mix(colour, hsv(atan2f(heading.y, heading.x) / (2 * pi) + 0.5f, 0.6f, 1), cover);
        });
    screen[at.y * size.x + at.x] = colour;
}

static int blocks_for(int threads) { return (threads + 255) / 256; }

// A stable sort keeps every run the same.
static void sort_into_cells() {
    const int count = static_cast<int>(flock.size());
    find_cells<<<blocks_for(count), 256>>>(cells.data().get(), flock.data().get(), count);
    thrust::stable_sort_by_key(cells.begin(), cells.end(), flock.begin());
    const thrust::counting_iterator<int> first(0);
    thrust::lower_bound(cells.begin(), cells.end(), first, first + columns * rows + 1, starts.begin());
}

// It takes `birds`, so a change of that control starts the flock over.
void hatch(int birds) {
    flock.resize(birds);
    moved.resize(birds);
    cells.resize(birds);
    starts.resize(columns * rows + 1);
    scatter<<<blocks_for(birds), 256>>>(flock.data().get(), birds);
    sort_into_cells();
}

void fly(float dt, float alignment, float cohesion, float separation, float2 mouse, float2 size, unsigned buttons) {
    const int count = static_cast<int>(flock.size());
    steer<<<blocks_for(count), 256>>>(moved.data().get(), grid(), count, dt, {alignment, cohesion, separation},
                                      mouse / size * float2{columns, rows}, buttons != 0 ? 30 : 0);
    flock.swap(moved);
    sort_into_cells();
}

void draw(float3* screen, int2 size, dim3 blocks, dim3 threads) { paint<<<blocks, threads>>>(screen, size, grid()); }
