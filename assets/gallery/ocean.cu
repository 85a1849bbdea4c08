/* easel
title = "Ocean"
description = "Gerstner waves at sunset, drawn as a mesh. Drag to orbit."
camera = { target = [0, 2, 0], distance = 30, yaw = 0, pitch = 9, fov = 42 }

[params]
steepness = { default = 0.065, min = 0, max = 0.12, help = "Each wave's amplitude times its wavenumber" }
wavelength = { default = 26, min = 4, max = 40, help = "Of the longest wave, in metres" }
waves = { default = 36, min = 1, max = 48, help = "How many are added up" }
wind = { default = 70, min = -180, max = 180, help = "The direction of the longest wave, in degrees" }
sun_height = { default = 5, min = 0, max = 40, group = "Look", help = "Degrees above the horizon" }
water = { default = [0.01, 0.15, 0.19], color = true, group = "Look", help = "The colour of light from below" }
detail = { default = 640, min = 16, max = 2048, log = true, group = "Look", help = "Vertices along each side" }

[buffers]
surface = { size = ["detail", "detail"] }
shade = { size = "surface.size" }

[[passes]]
kernel = "sky"

[[passes]]
kernel = "sea"
target = "surface"
args = { picture = "screen.size" }

[[draws]]
mesh = "surface"
colors = "shade"
*/
#include <easel/kernel.h>

using namespace easel;

constexpr float gravity = 9.81f;
constexpr float horizon = 4000;  // Metres.

__device__ float3 toward_sun(float degrees) { return normalize(float3{0.22f, tanf(degrees * pi / 180), -1}); }

// The light that comes from a direction: a gradient from the horizon up, a halo, and the sun, blurred by `blur`.
__device__ float3 sky_light(float3 direction, float3 sun, float blur) {
    const float up = fabsf(direction.y);
    const float away = 1 - dot(direction, sun);
    const float3 low = mix(float3{0.5f, 0.3f, 0.36f}, float3{1.25f, 0.48f, 0.16f}, expf(-5 * away));
    const float3 gradient = mix(float3{0.05f, 0.15f, 0.36f}, low, expf(-7 * up));
    return gradient + float3{1, 0.62f, 0.28f} * (0.7f * expf(-90 * away) + 0.004f / blur * expf(-away / blur));
}

// Squeezes any amount of light into 0..1, with a display's gamma.
__device__ float3 develop(float3 light) {
    return map(light, [](float x) { return powf(1 - expf(-1.3f * x), 0.6f); });
}

__device__ float3 sky(float2 uv, int2 size, Camera camera, float sun_height) {
    return develop(sky_light(camera.direction(uv, size), toward_sun(sun_height), 0.00012f));
}

// A projected grid: a vertex rests where a ray through the picture meets the level sea, so vertices are spent evenly
// over what is seen. The grid overhangs the picture, since the waves move its edges.
__device__ float3 resting_place(float2 uv, int2 picture, const Camera& camera) {
    const float3 eye = camera.position();
    const float3 ray = camera.direction(uv * float2{1.24f, 1.4f} - float2{0.12f, 0.1f}, picture);
    const float descent = eye.y > 0 ? -ray.y : ray.y;
    const float farthest = horizon / (hypotf(ray.x, ray.z) + 1e-6f);
    const float distance = fabsf(eye.y) < descent * farthest ? fabsf(eye.y) / descent : farthest;
    return {eye.x + distance * ray.x, 0, eye.z + distance * ray.z};
}

__global__ void sea(float3* surface, float3* shade, int2 size, int2 picture, Camera camera, float time, float steepness,
                    float wavelength, int waves, float wind, float sun_height, float3 water) {
    const int2 at = thread_xy();
    const auto rest_of = [&](int2 vertex) {
        return resting_place(to_float(vertex) / to_float(size - 1), picture, camera);
    };
    const float3 rest = rest_of(at);
    const float3 next_column = rest_of(at + int2{1, 0}) - rest;
    const float3 next_row = rest_of(at + int2{0, 1}) - rest;
    const bool on_horizon = length(rest - camera.position()) > 0.99f * horizon;

    // In Gerstner's wave, each drop of water goes round a circle. On deep water, frequency^2 = gravity * wavenumber.
    float3 position = rest;
    float3 normal{0, 1, 0};
    float lost_variance = 0;
    float k = 2 * pi / wavelength;
    for (int wave = 0; wave < waves; ++wave, k *= 1.13f) {
        const float heading = wind * pi / 180 + 1.3f * sinf(2.4f * wave);
        const float3 travel{cosf(heading), 0, sinf(heading)};
        // A wave that turns too far between neighbouring vertices would alias, so it fades out.
        const float turn = k * fmaxf(fabsf(dot(travel, next_column)), fabsf(dot(travel, next_row)));
        const float kept = on_horizon ? 0 : 1 - smoothstep(1.5f, 3, turn);
        const float slope = steepness * kept;
        lost_variance += steepness * steepness * (1 - kept * kept) / 2;
        if (slope == 0) continue;
        const float phase = k * dot(travel, rest) - sqrtf(gravity * k) * time + wave * wave;
        const float sine = sinf(phase);
        const float cosine = cosf(phase);
        position += slope / k * (float3{0, cosine, 0} - sine * travel);
        normal += slope * (sine * travel - float3{0, cosine, 0});
    }
    // Of the waves that faded out, we would mostly see the sides that face us.
    const float3 sight = position - camera.position();
    const float3 ray = normalize(sight);
    normal = normalize(normal - 0.45f * sqrtf(lost_variance) * float3{ray.x, 0, ray.z});

    // Schlick's form of Fresnel's law: water mirrors the sky at a glancing angle, and shows its own colour head on.
    const float3 sun = toward_sun(sun_height);
    const float mirrored = 0.02f + 0.98f * powf(1 - fminf(fabsf(dot(ray, normal)), 1), 5);
    const float3 from_below = water * (0.38f + 0.6f * smoothstep(-0.02f, 0.06f, position.y / wavelength));
    const float3 light = mix(from_below, sky_light(reflect(ray, normal), sun, 0.0006f), mirrored);
    const float haze = 1 - expf(-length(sight) / 2500);

    surface[at.y * size.x + at.x] = position;
    shade[at.y * size.x + at.x] = develop(mix(light, sky_light(normalize(float3{ray.x, 1e-3f, ray.z}), sun, 1), haze));
}
