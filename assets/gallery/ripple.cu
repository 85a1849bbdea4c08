/* easel
title = "Ripple"
description = "Circular waves that cross and interfere on a pool."

[params]
sources = { default = 3, min = 1, max = 12, help = "Points that make waves, evenly spaced on a circle" }
spacing = { default = 0.36, min = 0, max = 1, help = "That circle's radius, in picture heights" }
wavelength = { default = 0.075, min = 0.01, max = 0.5, log = true, help = "From crest to crest, in picture heights" }
frequency = { default = 0.8, min = 0, max = 4, help = "Crests per second" }
look = { choices = ["water", "height"], help = "Lit water, or the height as a grey level" }
*/
#include <easel/kernel.h>

using namespace easel;

__device__ float3 pixel(float2 uv, float2 size, float time, int sources, float spacing, float wavelength,
                        float frequency, int look) {
    const float2 p = (uv - 0.5f) * float2{size.x / size.y, 1};
    const float k = 2 * pi / wavelength;

    // Each source is the one before, turned by this angle.
    float2 source{spacing, 0};
    float2 turn;
    sincospif(2.0f / sources, &turn.y, &turn.x);

    // Superposition: waves add. Each is cos(k r - omega t), and fades as 1 / sqrt(r) because its energy spreads over
    // a growing circle. The functions that start with __ are the hardware's own: rougher, and ample for a picture.
    float height = 0;
    float2 slope{};
    int left = sources;
    do {
        const float2 offset = p - source;
        const float r = length(offset);
        const float phase = k * r - 2 * pi * fract(frequency * time);
        const float amplitude = rsqrtf(1 + k * r);
        height += amplitude * __cosf(phase);
        slope -= offset * __fdividef(amplitude * __sinf(phase), r + 1e-3f);
        source = {source.x * turn.x - source.y * turn.y, source.x * turn.y + source.y * turn.x};
    } while (--left > 0);

    // Crests gather light like lenses, and slopes that face the sun glint (Blinn and Phong's highlight).
    const float3 normal{-slope.x, -slope.y, 1.3f};
    const float3 halfway = normalize(float3{-0.25f, -0.36f, 1});
    const float facing = __saturatef(dot(normal, halfway) * rsqrtf(dot(normal, normal)));
    const float shallow = smoothstep(1.3f, -0.9f, p.x * 0.7f + p.y);
    const float3 water = mix(float3{0.01f, 0.13f, 0.3f}, float3{0.04f, 0.52f, 0.6f}, shallow);
    const float3 lit = water * (0.95f + 0.75f * height) + float3{0.25f, 0.4f, 0.42f} * __powf(facing, 24) +
                       float3{0.9f, 0.75f, 0.55f} * __powf(facing, 200);

    // With no branch but one loop that always runs, the CPU back end computes several pixels at once.
    return mix(lit, splat<float3>(0.5f + 0.5f * height), look);
}
