/* easel
title = "Mandelbrot"
description = "The Mandelbrot set and its Julia sets, in smooth colour. Drag to pan, and scroll to zoom."
view = [-2.1, 1.15, 1.1, -1.15]
square_pixels = true

[params]
iterations = { default = 512, min = 16, max = 65536, log = true, help = "Steps before a point counts as inside" }
precision = { choices = ["auto", "float", "double"], help = "Auto takes double once float cannot tell pixels apart" }
julia = { default = false, group = "Julia", help = "Show the Julia set of c" }
c = { default = [-0.8, 0.156], min = -2, max = 2, group = "Julia", help = "The constant in z^2 + c" }
cycles = { default = 0.42, min = 0.05, max = 4, log = true, group = "Colour", help = "How fast the colours repeat" }
shift = { default = 0, min = 0, max = 1, group = "Colour", help = "Where the colours start" }

[[passes]]
kernel = "pixel"
args = { plane = "view" }
*/
#include <easel/kernel.h>

using namespace easel;

// Iterates z -> z^2 + c. Returns how many steps z takes to escape, or -1 if it stays.
template <class Real>
__device__ float escape_time(Real x, Real y, Real cx, Real cy, int iterations) {
    constexpr Real far_squared = 65536;
    const auto advance = [&](Real& re, Real& im) {
        const Real next = re * re + (cx - im * im);
        im = 2 * re * im + cy;
        re = next;
    };

    // A test costs as much as a step, so take eight steps at a time while that is safe, and single ones after.
    int n = 0;
    for (; n + 8 <= iterations; n += 8) {
        Real re = x;
        Real im = y;
        for (int i = 0; i < 8; ++i) advance(re, im);
        if (!(re * re + im * im < far_squared)) break;  // Overflow gives NaN, which fails the test too.
        x = re;
        y = im;
    }
    for (; n < iterations && x * x + y * y < far_squared; ++n) advance(x, y);
    const float squared = x * x + y * y;
    if (squared < far_squared) return -1;

    // Far out, each step doubles log |z|. So log2 log |z| tells by what part of a step z overshot.
    return fmaxf(n + 2 - log2f(log2f(squared)), 0);
}

// The main cardioid and the disc to its left are known to be inside, and would take longest.
__device__ bool surely_inside(double x, double y) {
    const double q = (x - 0.25) * (x - 0.25) + y * y;
    return q * (q + x - 0.25) < 0.25 * y * y || (x + 1) * (x + 1) + y * y < 0.0625;
}

__device__ float3 palette(float turns) {
    const float3 stops[] = {{0.02f, 0.03f, 0.14f}, {0.05f, 0.22f, 0.5f}, {0.3f, 0.66f, 0.85f},
                            {1, 0.97f, 0.86f},     {1, 0.62f, 0.12f},    {0.5f, 0.1f, 0.16f}};
    const float position = 6 * fract(turns);
    const int i = static_cast<int>(position);
    return mix(stops[i % 6], stops[(i + 1) % 6], position - i);
}

// The view in double precision, for deep zooms.
struct Plane {
    double left, top, right, bottom;
};

__device__ float3 pixel(int2 at, int2 size, Plane plane, const float3* screen, int sample, int iterations,
                        int precision, bool julia, double2 c, float cycles, float shift) {
    // While nothing changes, each frame tries another point of the pixel (the R2 sequence), which smooths the edges.
    const float3 so_far = screen[at.y * size.x + at.x];
    if (sample >= 32) return so_far;
    const double pixel_width = (plane.right - plane.left) / size.x;
    const double pixel_height = (plane.bottom - plane.top) / size.y;
    const double x = plane.left + pixel_width * (at.x + fract(0.5f + 0.7548777f * sample));
    const double y = plane.top + pixel_height * (at.y + fract(0.5f + 0.5698403f * sample));

    // The Mandelbrot set varies c, and a Julia set varies the first z.
    if (!julia) c = {x, y};
    float steps = -1;
    if (julia || !surely_inside(x, y)) {
        const bool deep = precision == 2 || (precision == 0 && fabs(pixel_width) < 1e-6);
        steps = deep ? escape_time<double>(x, y, c.x, c.y, iterations) : escape_time<float>(x, y, c.x, c.y, iterations);
    }
    const float3 color = steps < 0 ? float3{} : palette(shift + cycles * log2f(1 + steps / 12));
    return sample == 0 ? color : mix(so_far, color, 1.0f / (sample + 1));
}
