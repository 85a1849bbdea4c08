/* easel
title = "Colliding galaxies"
description = "Two spiral galaxies under Newton's gravity, drawn as points. Drag to orbit."
camera = { distance = 6, yaw = 0, pitch = 48, fov = 40 }
fast_math = true  # Otherwise each rsqrtf spends three more instructions on numbers too small to occur here.

[params]
speed = { default = 0.35, min = 0, max = 2, help = "Simulated time per second" }
softening = { default = 0.2, min = 0.05, max = 0.5, help = "Gravity levels off within this distance" }
tilt = { default = 50, min = 0, max = 180, group = "Start", help = "Degrees between the two discs" }
bodies = { default = 80000, min = 1000, max = 2000000, log = true, group = "Start", help = "Stars in all" }
sources = { default = 256, min = 2, max = 65536, log = true, group = "Start", help = "How many of them have mass" }
star_size = { default = 1, min = 1, max = 4, group = "Look", help = "Pixels across" }
haze_size = { default = 11, min = 0, max = 24, group = "Look", help = "Pixels across the glow round a star" }

[buffers]
positions = { size = ["bodies"] }  # x, y, z and mass
velocities = { size = ["bodies"] }
starlight = { size = ["bodies"], format = "rgba8" }
haze = { size = ["bodies"], format = "rgba8" }

[[passes]]
kernel = "create"
target = "positions"
index = "1d"
when = ["tilt", "sources"]

# The leapfrog method: half a step of motion, a whole step of acceleration, and the other half of the motion.
[[passes]]
kernel = "drift"
target = "positions"

[[passes]]
kernel = "kick"
target = "velocities"
block = [32, 8]
grid = ["bodies / 128"]
args = { softening_squared = "softening * softening" }

[[passes]]
kernel = "drift"
target = "positions"

[[passes]]
kernel = "sky"

[[draws]]
points = "positions"
colors = "haze"
count = "bodies / 3"
point_size = "haze_size"
blend = "add"

[[draws]]
points = "positions"
colors = "starlight"
point_size = "star_size"
blend = "add"
*/
#include <easel/kernel.h>

using namespace easel;

constexpr float core_mass = 1;
constexpr float disc_mass = 0.04f;

// Even bodies belong to one galaxy and odd ones to the other. Bodies 0 and 1 are their cores.
__global__ void create(float4* positions, float3* velocities, uchar4* starlight, uchar4* haze, int bodies, int sources,
                       float tilt, float softening) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    Random random = Random::seeded(i);
    const bool first = i % 2 == 0;

    // A quarter of the stars make a round bulge. The rest lie near two logarithmic spirals.
    const bool in_bulge = random.uniform() < 0.25f;
    const float spread = fabsf(random.uniform() + 0.14f * random.normal());
    const float radius = i < 2 ? 0 : (in_bulge ? 0.02f + 0.2f * fabsf(random.normal()) : 0.18f + 0.95f * spread);
    const float off_arm = random.normal() * (in_bulge || random.uniform() < 0.4f ? 3 : 0.3f);
    const float angle = pi * (random.bits() % 2) - 2.8f * logf(radius + 0.05f) + off_arm;
    const float height = i < 2 ? 0 : random.normal() * (in_bulge ? 0.04f : 0.012f);

    // Each is on a circular orbit: v^2 / r equals the core's pull.
    const float orbital_speed = radius * sqrtf(core_mass) * powf(radius * radius + softening * softening, -0.75f);
    const float lean = first ? 0 : tilt * pi / 180;
    const float3 u{cosf(lean), sinf(lean), 0};
    const float3 v{0, 0, -1};
    const float side = first ? -1 : 1;
    const float3 place = side * float3{1.55f, 0, 0.35f} + radius * (cosf(angle) * u + sinf(angle) * v);
    const float mass = i < 2 ? core_mass : (i < sources ? 2 * disc_mass / (min(sources, bodies) - 2) : 0);
    positions[i] = with_w(place + height * cross(u, v), mass);
    velocities[i] = side * float3{-0.12f, 0, -0.3f} + orbital_speed * (cosf(angle) * v - sinf(angle) * u);

    // Old stars in the middle are yellow, young ones in the arms blue or rose, and a few outshine the rest.
    const float3 young = first ? float3{0.35f, 0.55f, 1} : float3{0.85f, 0.42f, 0.85f};
    const float3 color = mix(float3{1, 0.68f, 0.36f}, young, smoothstep(0.15f, 0.65f, radius));
    const float exposure = fminf(80000.0f / bodies, 3);
    const float brightness = 0.14f + 0.86f * powf(random.uniform(), 14);
    starlight[i] = to_rgba8(mix(color, float3{1, 1, 1}, 0.3f), brightness * sqrtf(exposure));
    haze[i] = to_rgba8(color, fmaxf(0.014f * exposure, 0.006f));
}

__device__ float4 drift(int at, const float4* positions, const float3* velocities, float dt, float speed) {
    return positions[at] + with_w(velocities[at] * (dt * speed / 2), 0);
}

// A block moves 32 * held bodies. Holding several in a thread makes each source that it loads serve several pairs. To
// have enough threads all the same, each of the block's rows takes one slice of the sources.
constexpr int held = 4;
constexpr int slices = 8;

// Newton's law with G = 1 and Plummer's softening: a = sum of m r / (r^2 + softening^2)^(3/2). Only the first `sources`
// bodies pull, and the rest follow, as in the Toomres' model of 1972. With as many sources as bodies, every pair
// attracts.
__global__ void __launch_bounds__(32 * slices, 2) kick(float3* velocities, const float4* positions, int bodies,
                                                       int sources, float softening_squared, float dt, float speed) {
    const int first = blockIdx.x * 32 * held;
    float3 here[held];
    float3 acceleration[held] = {};
    for (int i = 0; i < held; ++i) here[i] = xyz(positions[min(first + 32 * i + threadIdx.x, bodies - 1)]);

    const int pulling = min(sources, bodies);
    const int end = pulling * (threadIdx.y + 1) / slices;
    // A row is a warp, and brings its sources on to the chip 32 at a time. Those past the end have no mass.
    __shared__ float4 tiles[slices][32];
    for (int start = pulling * threadIdx.y / slices; start < end; start += 32) {
        __syncwarp();
        tiles[threadIdx.y][threadIdx.x] = start + threadIdx.x < end ? positions[start + threadIdx.x] : float4{};
        __syncwarp();
#pragma unroll 8
        for (int j = 0; j < 32; ++j) {  // A range-for gets a worse choice of registers, and takes 6% longer.
            const float4 body = tiles[threadIdx.y][j];
            for (int i = 0; i < held; ++i) {
                // A pair takes 13 instructions. Starting the sum with the softening makes each square one multiply-add.
                const float3 r = xyz(body) - here[i];
                const float inverse = rsqrtf(softening_squared + r.x * r.x + r.y * r.y + r.z * r.z);
                acceleration[i] += r * ((body.w * inverse) * (inverse * inverse));
            }
        }
    }

    // The slices are added up in a fixed order, so each run gives the same digits.
    __shared__ float3 parts[slices][32 * held];
    for (int i = 0; i < held; ++i) parts[threadIdx.y][32 * i + threadIdx.x] = acceleration[i];
    __syncthreads();
    for (int i = 32 * threadIdx.y + threadIdx.x; i < 32 * held && first + i < bodies; i += 32 * slices) {
        float3 sum{};
        for (int slice = 0; slice < slices; ++slice) sum += parts[slice][i];
        velocities[first + i] += sum * (dt * speed);
    }
}

// Draws go over the screen, so this is the background.
__device__ float3 sky(float2 uv) { return float3{0.025f, 0.03f, 0.07f} * (1.1f - length(uv - 0.5f)); }
