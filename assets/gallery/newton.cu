/* easel
title = "Newton"
description = "Which root of z^n = 1 Newton's method finds from each point. Drag to pan, and scroll to zoom."
view = [-1.2, 1.2, 1.2, -1.2]
square_pixels = true

[params]
degree = { default = 5, min = 2, max = 12, help = "The n in z^n = 1" }
twist = { default = 0.3, min = 0, max = 0.8, help = "How far steps are turned, to and fro; 0 is the plain method" }
iterations = { default = 64, min = 1, max = 512, log = true, help = "Steps before giving up" }
shading = { default = 0.07, min = 0, max = 0.5, help = "How much each step darkens a point" }
*/
#include <easel/kernel.h>

using namespace easel;

// Complex numbers are float2: real, imaginary.
__device__ float2 times(float2 a, float2 b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }
__device__ float2 inverse(float2 a) { return float2{a.x, -a.y} / dot(a, a); }

__device__ float3 pixel(float2 uv, float4 view, float time, int degree, float twist, int iterations, float shading) {
    float2 z{mix(view.x, view.z, uv.x), mix(view.y, view.w, uv.y)};
    const float2 relaxation{1, twist * sinf(0.3f * time)};
    constexpr float close = 1e-3f;

    float last_size = 1;
    for (int n = 0; n < iterations; ++n) {
        // For f(z) = z^n - 1, Newton's step f / f' is (z - z^(1 - n)) / n. Powers of 1 / z cannot overflow far out.
        const float2 reciprocal = inverse(z);
        float2 power = reciprocal;
        for (int i = 2; i < degree; ++i) power = times(power, reciprocal);
        const float2 change = (z - power) / degree;
        z -= times(relaxation, change);

        const float step_size = length(change);
        if (step_size < close) {
            // The roots of unity are evenly spaced on a circle, so the angle says which this is. Interpolating the
            // logarithm of the step's size gives a count without bands.
            const float root = roundf(atan2f(z.y, z.x) / (2 * pi) * degree);
            const float steps = n + logf(close / last_size) / logf(fmaxf(step_size, 1e-12f) / last_size);
            const float3 color = mix(colormap::plasma(0.14f + fract(root / degree + 0.01f) * 0.9f), {1, 1, 1}, 0.12f);
            return color * expf(-shading * fmaxf(steps - 3, 0));
        }
        last_size = step_size;
    }
    return {0, 0, 0};
}
