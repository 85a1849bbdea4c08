/* easel
title = "Mandelbrot"
description = "The Mandelbrot set and its Julia sets, in smooth colour. Drag to pan, and scroll to zoom."
view = [-2.1, 1.15, 1.1, -1.15]
square_pixels = true

[params]
iterations = { default = 512, min = 16, max = 65536, log = true, help = "Steps before a point counts as inside" }
precision = { choices = ["auto", "float", "double"], help = "Auto takes double once float cannot tell pixels apart" }
shortcuts = { default = true, help = "Skip the two largest parts of the set, which are known to be inside" }
julia = { default = false, group = "Julia", help = "Show the Julia set of c" }
c = { default = [-0.8, 0.156], min = -2, max = 2, group = "Julia", help = "The constant in z^2 + c" }
cycles = { default = 0.42, min = 0.05, max = 4, log = true, group = "Colour", help = "How fast the colours repeat" }
shift = { default = 0, min = 0, max = 1, group = "Colour", help = "Where the colours start" }
counts = { default = false, group = "Colour", help = "Give each pixel's count of steps instead, to save as .npy" }

# Neighbours take about as many steps, so a warp of 8 by 4 pixels waits less for its slowest than one of 32 by 1.
[[passes]]
kernel = "pixel"
block = [8, 16]
grid = ["width / 32", "height / 16"]
args = { plane = ["view.x", "view.y", "(view.z - view.x) / width", "(view.w - view.y) / height"] }
*/
#include <easel/kernel.h>

using namespace easel;

constexpr float far_squared = 65536;
constexpr int early_steps = 32;
constexpr int short_leap = 4;
constexpr int long_leap = 32;

// The orbit of z = x + iy under z -> z^2 + c, after n steps.
template <class Real>
struct Orbit {
    Real x, y, cx, cy;
    int n;

    // False after an overflow too, which gives NaN.
    __device__ bool near() const { return fma(x, x, y * y) < far_squared; }

    // fma(a, b, c) is a b + c in one instruction.
    // Adding x^2 before -y^2 spreads the reads evenly over the register banks, which saves 6%.
    __device__ void step() { *this = {fma(-y, y, fma(x, x, cx)), fma(2 * x, y, cy), cx, cy, n + 1}; }

    // Seven instructions in place of eight: the first step leaves y halved, and one product makes up for that twice.
    // Powers of two change no digits, so the result is the same.
    __device__ void two_steps() {
        const Real re = fma(-y, y, fma(x, x, cx));
        const Real half_im = fma(x, y, cy / 2);
        const Real twice_im = fma(Real(4), half_im, Real(0));  // Given 4 * half_im, the compiler multiplies by -4 too.
        *this = {fma(-twice_im, half_im, fma(re, re, cx)), fma(re, twice_im, cy), cx, cy, n + 2};
    }

    // A test costs more than a step, and a z that is far stays far. So leap several steps between tests, and drop the
    // leap that lands far. Returns whether z got to the limit.
    template <int Steps>
    __device__ bool leap_until(int limit) {
#pragma unroll 1
        while (n <= limit - Steps) {
            Orbit ahead = *this;
#pragma unroll
            for (int i = 0; i < Steps; i += 2) ahead.two_steps();
            if (!ahead.near()) return false;
            *this = ahead;
        }
        return true;
    }
};

struct Escape {
    int steps;
    float squared;  // |z|^2 after them.
};

// The view in double precision, for deep zooms.
struct Plane {
    double left, top, pixel_width, pixel_height;
};

// The main cardioid and the disc to its left are known to be inside, and would take longest.
template <class Real>
__device__ bool surely_inside(Real x, Real y) {
    const Real q = (x - 0.25f) * (x - 0.25f) + y * y;
    return q * (q + x - 0.25f) < 0.25f * y * y || (x + 1) * (x + 1) + y * y < 0.0625f;
}

// Starts from the point that is `at` pixels into the plane, and steps until z is far, or `iterations` times.
template <class Real>
__device__ Escape escape(float2 at, Plane plane, bool julia, double2 c, bool shortcuts, int iterations) {
    const Real x = fma(Real(plane.pixel_width), Real(at.x), Real(plane.left));
    const Real y = fma(Real(plane.pixel_height), Real(at.y), Real(plane.top));
    if (shortcuts && !julia && surely_inside(x, y)) return {iterations, 0};
    // The Mandelbrot set varies c, and a Julia set varies the first z.
    Orbit<Real> z{x, y, julia ? Real(c.x) : x, julia ? Real(c.y) : y, 0};
    // Most points leave early, and a long leap would be wasted on them.
    if (z.template leap_until<short_leap>(min(early_steps, iterations))) {
        z.template leap_until<long_leap>(iterations);
        z.template leap_until<short_leap>(iterations);
    }
#pragma unroll 1
    while (z.n < iterations && z.near()) z.step();
    return {z.n, static_cast<float>(fma(z.x, z.x, z.y * z.y))};
}

// The last is the first again.
__constant__ float3 stops[] = {{0.02f, 0.03f, 0.14f}, {0.05f, 0.22f, 0.5f}, {0.3f, 0.66f, 0.85f}, {1, 0.97f, 0.86f},
                               {1, 0.62f, 0.12f},     {0.5f, 0.1f, 0.16f},  {0.02f, 0.03f, 0.14f}};

__device__ float3 color_of(Escape end, float cycles, float shift) {
    if (end.squared < far_squared) return {};
    // Far out, each step doubles log |z|. So log2 log |z| tells by what part of a step z overshot.
    const float steps = fmaxf(end.steps + 2 - __log2f(__log2f(end.squared)), 0);
    const float position = 6 * fract(shift + cycles * __log2f(1 + steps * (1.0f / 12)));
    const int i = min(static_cast<int>(position), 5);
    return mix(stops[i], stops[i + 1], position - i);
}

__device__ float3 pixel(int2 at, int2 size, Plane plane, const float3* screen, int sample, int iterations,
                        int precision, bool shortcuts, bool julia, double2 c, float cycles, float shift, bool counts) {
    // While nothing changes, each frame tries another point of the pixel (the R2 sequence), which smooths the edges.
    const float3& so_far = screen[at.y * size.x + at.x];
    if (sample >= 32) return so_far;
    const float2 point{at.x + fract(0.5f + 0.7548777f * sample), at.y + fract(0.5f + 0.5698403f * sample)};

    const bool deep = precision == 2 || (precision == 0 && fabs(plane.pixel_width) < 1e-6);
    const Escape end = deep ? escape<double>(point, plane, julia, c, shortcuts, iterations)
                            : escape<float>(point, plane, julia, c, shortcuts, iterations);
    const float3 color = counts ? splat<float3>(end.steps) : color_of(end, cycles, shift);
    return sample == 0 ? color : mix(so_far, color, 1.0f / (sample + 1));
}
