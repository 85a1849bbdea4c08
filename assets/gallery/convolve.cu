/* easel
title = "Convolve"
description = "Blur, sharpen or find the edges of a picture. Use your own with --input photo=FILE."
size = "photo.size"

[params]
filter = { default = "edges", choices = ["blur", "disc", "sharpen", "edges", "emboss"], help = "Which weights to use" }
radius = { default = 3, min = 1, max = 24, help = "How far the weights reach, in pixels" }
gain = { default = 4, min = 0, max = 16, help = "The strength of sharpen, edges and emboss" }
split = { default = 0.5, min = 0, max = 1, help = "The share of the picture, from the left, that stays as it was" }

[inputs.photo]
file = "data/lake.png"
format = "rgba32f"

[buffers.weights]
size = ["2 * radius + 1", "2 * radius + 1"]

[[passes]]
kernel = "weigh"
target = "weights"
when = ["filter", "gain"]

[[passes]]
kernel = "convolve"
*/
#include <easel/kernel.h>

using namespace easel;

enum Filter : unsigned char { blur, disc, sharpen, edges, emboss };

// The Gaussian along one axis, cut off at the radius (2.5 standard deviations) and scaled to sum to 1.
__device__ float gaussian(int x, int radius) {
    const auto bell = [&](int i) { return expf(-3.125f * i * i / (radius * radius)); };
    float total = 0;
    for (int i = -radius; i <= radius; ++i) total += bell(i);
    return bell(x) / total;
}

// An even weight within the radius: the blur of a lens that is out of focus.
__device__ float circle(int2 offset, int radius) {
    int area = 0;
    for (int y = -radius; y <= radius; ++y) area += 2 * static_cast<int>(sqrtf(radius * radius - y * y + 0.5f)) + 1;
    return dot(offset, offset) <= radius * radius ? 1.0f / area : 0;
}

// Each tap has two weights, since finding edges takes two convolutions: the slope along x, and along y.
__device__ float2 weigh(int2 at, int radius, int filter, float gain) {
    const int2 offset = at - radius;
    const float smooth = gaussian(offset.x, radius) * gaussian(offset.y, radius);
    const float identity = offset.x == 0 && offset.y == 0 ? 1 : 0;
    const float2 slope = to_float(offset) * (-gain * 2.5f / radius * smooth);  // The derivative of the Gaussian.
    switch (filter) {
        case blur: return {smooth, 0};
        case disc: return {circle(offset, radius), 0};
        case sharpen: return {identity + gain * (identity - smooth), 0};  // Unsharp masking.
        case emboss: return {identity + (slope.x + slope.y) / 2, 0};
        default: return 2 * slope;
    }
}

// Convolution: out(p) is the sum of weight(d) photo(p - d) over all offsets d. Edge pixels repeat beyond the edge.
__device__ float3 convolve(int2 at, int2 size, const float4* photo, const float2* weights, int radius, int filter,
                           float split) {
    if (at.x < split * size.x) return xyz(photo[at.y * size.x + at.x]);

    float3 first{};
    float3 second{};
    for (int dy = -radius; dy <= radius; ++dy) {
        for (int dx = -radius; dx <= radius; ++dx) {
            const float2 weight = *weights++;
            const float3 color = xyz(photo[clamped_index(at - int2{dx, dy}, size)]);
            first += weight.x * color;
            second += weight.y * color;
        }
    }
    // An edge's strength is the length of the gradient.
    return filter == edges ? map(first * first + second * second, [](float x) { return sqrtf(x); }) : first;
}
