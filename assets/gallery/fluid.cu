/* easel
title = "Fluid"
description = "Ink in an incompressible fluid, by Stam's stable fluids. Drag to stir."
tonemap = "aces"

[params]
jets = { default = 3, min = 0, max = 8, help = "Nozzles that stir by themselves" }
swirl = { default = 6, min = 0, max = 30, help = "Vorticity confinement: restores eddies that the grid smears out" }
drag = { default = 0.2, min = 0, max = 4, help = "How fast the flow slows, per second" }
fade = { default = 0.3, min = 0, max = 4, help = "How fast the ink clears, per second" }
brush = { default = 0.04, min = 0.01, max = 0.2, help = "The pointer's radius, in picture heights" }
rows = { default = 128, min = 16, max = 1024, log = true, group = "Solver", help = "Rows of the flow's grid" }
sweeps = { default = 40, min = 0, max = 2000, group = "Solver", help = "Jacobi iterations for the pressure, per frame" }

[buffers]
flow = { size = ["rows * screen.width / screen.height", "rows"] }
spin = { size = "flow.size" }
outflow = { size = "flow.size" }
pressure = { size = "flow.size" }
ink = {}
guess = {}

[[passes]]
kernel = "first_flow"
target = "flow"
once = true

[[passes]]
kernel = "first_ink"
target = "ink"
once = true

[[passes]]
kernel = "curl"
target = "spin"

[[passes]]
kernel = ["push", "carry_flow"]
target = "flow"
args = { old = "flow.previous" }

[[passes]]
kernel = "divergence"
target = "outflow"

[[passes]]
kernel = "relax"
target = "pressure"
repeat = "sweeps"
args = { old = "pressure.previous" }

[[passes]]
kernel = "project"
target = "flow"

[[passes]]
kernel = "guess_ink"
target = "guess"
args = { cells = "flow.size" }

[[passes]]
kernel = "carry_ink"
target = "ink"
args = { old = "ink.previous", cells = "flow.size" }

[[passes]]
kernel = "show"
*/
#include <easel/kernel.h>

using namespace easel;

// The Euler equations, du/dt = -(u . grad) u - grad p + f with div u = 0, solved one term at a time in a closed box.
// The grid is staggered (a MAC grid): flow.x crosses a cell's left side and flow.y its top, in cells per second.

// A field and its extent. Element (x, y) lies at the point (x, y).
template <class T>
struct Field {
    const T* values;
    int2 size;

    __device__ T operator()(int x, int y) const { return values[clamped_index({x, y}, size)]; }

    // Bilinear interpolation.
    __device__ T operator()(float2 p) const {
        const int x = floorf(p.x);
        const int y = floorf(p.y);
        const Field& f = *this;
        return mix(mix(f(x, y), f(x + 1, y), p.x - x), mix(f(x, y + 1), f(x + 1, y + 1), p.x - x), p.y - y);
    }
};

// The velocity at a point. Each component is stored half a cell before the centre.
__device__ float2 velocity(Field<float2> flow, float2 p) {
    return {flow(p + float2{0.5f, 0}).x, flow(p + float2{0, 0.5f}).y};
}

// The point of element `at`, in picture heights from the middle.
__device__ float2 place(float2 at, int2 size) { return (at + 0.5f - to_float(size) / 2) / size.y; }

__device__ float blob(float2 offset, float radius) {
    const float r2 = dot(offset, offset) / (radius * radius);
    return r2 < 9 ? expf(-r2) : 0;
}

__device__ float3 ink_color(float turns) {
    const float3 inks[] = {{1, 0.04f, 0.16f}, {0.01f, 0.4f, 1}, {1, 0.36f, 0.02f}, {0.02f, 0.7f, 0.5f}};
    const int i = static_cast<int>(4 * fract(turns));
    return mix(inks[i % 4], inks[(i + 1) % 4], smoothstep(0.6f, 1, fract(4 * turns)));
}

// Nozzles circle the middle, and sweep from side to side as they blow towards it.
struct Jet {
    float2 position;
    float2 direction;
};

__device__ Jet jet(int i, int jets, float time) {
    const float angle = 2 * pi * i / jets + 0.2f * time + 0.4f;
    const float aim = angle + 0.7f * sinf(1.1f * time + 2 * i);
    return {{0.62f * cosf(angle), 0.36f * sinf(angle)}, {-cosf(aim), -sinf(aim)}};
}

// The flow starts as the curl of a random stream function, and the ink as that function's contours.
__device__ float stream(float2 p) {
    const float2 bent = 2.2f * p + 0.25f * float2{sinf(6 * p.y + 1), sinf(5 * p.x)};
    return fractal_noise({0.8f * bent.x + 0.6f * bent.y + 5, 0.8f * bent.y - 0.6f * bent.x + 3, 0.5f}, 2);
}

__device__ float2 first_flow(int2 at, int2 size) {
    const auto psi = [&](int dx, int dy) { return stream(place(to_float(at + int2{dx, dy}), size)); };
    return float2{psi(0, 1) - psi(0, 0), psi(0, 0) - psi(1, 0)} * (0.16f * size.y * size.y);
}

__device__ float3 first_ink(int2 at, int2 size) {
    const float2 p = place(to_float(at), size);
    const float level = 11 * stream(p) + 3 * p.x;
    return ink_color(floorf(level) / 4) * (0.9f * powf(fract(level), 2) * smoothstep(1, 0.85f, fract(level)));
}

// Step 1, forces. The vorticity is the curl of the velocity.
__device__ float curl(int2 at, int2 size, const float2* flow) {
    const Field<float2> u{flow, size};
    return (u(at.x + 1, at.y).y - u(at.x - 1, at.y).y - u(at.x, at.y + 1).x + u(at.x, at.y - 1).x) / 2;
}

__device__ float2 push(int2 at, int2 size, const float2* old, const float* spin, float time, float dt, int jets,
                       float swirl, float drag, float brush, float2 mouse, float2 mouse_delta, int buttons) {
    float2 u = old[clamped_index(at, size)] * expf(-drag * dt);

    // Vorticity confinement (Fedkiw, Stam and Jensen) pushes around each peak of the vorticity.
    const auto w = [&](int dx, int dy) { return spin[clamped_index(at + int2{dx, dy}, size)]; };
    const float2 uphill{fabsf(w(1, 0)) - fabsf(w(-1, 0)), fabsf(w(0, 1)) - fabsf(w(0, -1))};
    u += float2{uphill.y, -uphill.x} * (swirl * dt * w(0, 0) / (length(uphill) + 1e-3f));

    const float2 p = place(to_float(at), size);
    for (int i = 0; i < jets; ++i) {
        const Jet nozzle = jet(i, jets, time);
        u = mix(u, nozzle.direction * (0.9f * size.y), blob(p - nozzle.position, 0.03f));
    }
    return buttons != 0 ? mix(u, mouse_delta / dt, blob(p - place(mouse, size), brush)) : u;
}

// Step 2, semi-Lagrangian advection: take the value from where this fluid was a moment ago. Any dt is stable.
__device__ float2 carry_flow(int2 at, int2 size, const float2* old, float dt) {
    const Field<float2> u{old, size};
    const float2 p = to_float(at);
    const float2 carried{u(p - dt * velocity(u, p - float2{0.5f, 0})).x,
                         u(p - dt * velocity(u, p - float2{0, 0.5f})).y};
    return {at.x > 0 ? carried.x : 0, at.y > 0 ? carried.y : 0};
}

// Step 3, projection. Find what leaves each cell; nothing crosses a wall...
__device__ float divergence(int2 at, int2 size, const float2* flow) {
    const int i = at.y * size.x + at.x;
    const float right = at.x + 1 < size.x ? flow[i + 1].x : 0;
    const float below = at.y + 1 < size.y ? flow[i + size.x].y : 0;
    return right - flow[i].x + below - flow[i].y;
}

// ...solve Poisson's equation, laplacian p = div u, by damped Jacobi iteration from the last frame's pressure...
__device__ float relax(int2 at, int2 size, const float* old, const float* outflow) {
    const Field<float> p{old, size};
    const float around = p(at.x - 1, at.y) + p(at.x + 1, at.y) + p(at.x, at.y - 1) + p(at.x, at.y + 1);
    return (around + p(at.x, at.y) - outflow[at.y * size.x + at.x]) / 5;
}

// ...and subtract the pressure's gradient, which leaves a flow with no divergence.
__device__ float2 project(int2 at, int2 size, const float2* flow, const float* pressure) {
    const Field<float> p{pressure, size};
    return flow[at.y * size.x + at.x] - (p(at.x, at.y) - float2{p(at.x - 1, at.y), p(at.x, at.y - 1)});
}

// Step 4, the ink, which has the screen's finer grid. This is how far it moves in one frame, in pixels.
__device__ float2 travel(int2 at, int2 size, Field<float2> flow, float dt) {
    const float2 scale = to_float(flow.size) / to_float(size);
    return dt * velocity(flow, (to_float(at) + 0.5f) * scale - 0.5f) / scale;
}

__device__ float3 guess_ink(int2 at, int2 size, const float3* ink, const float2* flow, int2 cells, float dt) {
    return Field<float3>{ink, size}(to_float(at) - travel(at, size, {flow, cells}, dt));
}

// MacCormack's scheme keeps edges sharp: carrying the guess back again shows twice its error.
__device__ float3 carry_ink(int2 at, int2 size, const float3* old, const float3* guess, const float2* flow, int2 cells,
                            float time, float dt, int jets, float fade, float brush, float2 mouse, int buttons) {
    const Field<float3> before{old, size};
    const Field<float3> after{guess, size};
    const float2 moved = travel(at, size, {flow, cells}, dt);
    float3 color = after(at.x, at.y) + (before(at.x, at.y) - after(to_float(at) + moved)) / 2;

    // The correction may not leave the range of the four pixels that the ink came from.
    const int x = floorf(at.x - moved.x);
    const int y = floorf(at.y - moved.y);
    const float3 from[] = {before(x, y), before(x + 1, y), before(x, y + 1), before(x + 1, y + 1)};
    color = max(color, min(min(from[0], from[1]), min(from[2], from[3])));
    color = min(color, max(max(from[0], from[1]), max(from[2], from[3]))) * expf(-fade * dt);

    const float2 p = place(to_float(at), size);
    for (int i = 0; i < jets; ++i) {
        const float amount = blob(p - jet(i, jets, time).position, 0.018f);
        const float pulse = 1.1f + sinf(24 * time + i);  // Puffs of ink draw the eddies' layers.
        if (amount > 0) color = mix(color, pulse * ink_color(i / 4.0f + 0.02f * time), amount);
    }
    if (buttons != 0) color = mix(color, 1.8f * ink_color(0.2f * time), blob(p - place(mouse, size), brush / 2));
    return color;
}

// Thin ink is darkened further, so that filaments stand out.
__device__ float3 show(int at, const float3* ink) {
    return ink[at] * fminf(2 * length(ink[at]), 1) + float3{0.003f, 0.004f, 0.01f};
}
