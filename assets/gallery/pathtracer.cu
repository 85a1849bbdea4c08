/* easel
title = "Path tracer"
description = "Glass, metal and paint under a low sun. The noise clears while the camera rests; drag to orbit."
tonemap = "aces"
rate = "max"
camera = { target = [0.15, 0.6, 0], distance = 9, yaw = 14, pitch = 16, fov = 25 }

[params]
paths = { default = 2, min = 1, max = 256, help = "Paths per pixel in each frame" }
bounces = { default = 8, min = 1, max = 64, help = "The most surfaces that one path may meet" }
aperture = { default = 0.07, min = 0, max = 0.5, help = "The lens's radius; 0 keeps everything in focus" }
refraction = { default = 1.5, min = 1, max = 2.5, group = "Materials", help = "The glass's refractive index" }
roughness = { default = 0.08, min = 0, max = 1, group = "Materials", help = "How much the metal blurs" }
white = { default = false, group = "Materials", help = "Absorb nothing: under an even sky, everything must vanish" }
sun = { default = 2.6, min = 0, max = 10, group = "Light", help = "The sun's irradiance" }
zenith = { default = [0.08, 0.15, 0.34], color = true, group = "Light", help = "The sky overhead" }
horizon = { default = [0.42, 0.3, 0.28], color = true, group = "Light", help = "The sky at the horizon" }

[buffers.generators]
element_bytes = 4

[[passes]]
kernel = "seed"
target = "generators"
once = true

[[passes]]
kernel = "expose"
*/
#include <easel/kernel.h>

using namespace easel;

// Kajiya's rendering equation by Monte Carlo: a pixel is the mean of the light along random paths from the eye.

// A __constant__ variable with a parameter's name is set for us, so these need not be passed down.
__constant__ float refraction;
__constant__ float roughness;
__constant__ bool white;
__constant__ float sun;
__constant__ float3 zenith;
__constant__ float3 horizon;

enum class Material : unsigned char { paint, metal, glass };

struct Ball {
    float x, z, radius;  // It rests on the floor, y = 0.
    Material material;
    float3 color;
};

__constant__ Ball balls[] = {
    {0, 0, 1, Material::glass, {1, 1, 1}},
    {-2.15f, -0.7f, 0.9f, Material::paint, {0.7f, 0.05f, 0.03f}},
    {2.05f, -0.9f, 0.9f, Material::metal, {0.95f, 0.66f, 0.28f}},
    {-1.05f, 1.6f, 0.36f, Material::metal, {0.85f, 0.87f, 0.9f}},
    {1.55f, 1.2f, 0.42f, Material::paint, {0.02f, 0.28f, 0.36f}},
    {2.75f, 1, 0.26f, Material::glass, {0.75f, 0.95f, 0.85f}},
    {-2.2f, 1.9f, 0.24f, Material::paint, {0.85f, 0.5f, 0.04f}},
};

struct Hit {
    float distance;
    const Ball* ball;  // Null for the floor.
};

constexpr float nothing = 1e9f;

// The nearest surface along a ray. A sphere gives a quadratic, |origin + t direction - centre|^2 = radius^2.
__device__ Hit intersect(float3 origin, float3 direction) {
    Hit hit{direction.y < 0 && origin.y > 0 ? -origin.y / direction.y : nothing, nullptr};
    for (const Ball& ball : balls) {
        const float3 offset = float3{ball.x, ball.radius, ball.z} - origin;
        const float along = dot(offset, direction);
        const float3 miss = offset - along * direction;
        const float discriminant = ball.radius * ball.radius - dot(miss, miss);
        if (discriminant < 0) continue;
        const float half_chord = sqrtf(discriminant);
        const float t = along > half_chord ? along - half_chord : along + half_chord;
        if (t > 0 && t < hit.distance) hit = {t, &ball};
    }
    return hit;
}

// The sun is a wide disc, for soft shadows: the directions within acos(sun_cosine) of to_sun().
constexpr float sun_cosine = 0.975f;
__device__ float3 to_sun() { return {-0.64f, 0.6f, 0.48f}; }
__device__ float3 sunlight() { return sun * float3{1, 0.86f, 0.68f}; }

// A uniformly random direction in that disc.
__device__ float3 toward_sun(Random& random) {
    const float cosine = mix(sun_cosine, 1.0f, random.uniform());
    return cosine * to_sun() + sqrtf(1 - cosine * cosine) * normalize(cross(to_sun(), random.direction()) + 1e-9f);
}

// Schlick's approximation to Fresnel's equations: the share of light that a clear surface reflects.
__device__ float fresnel(float cosine, float index) {
    const float r = (index - 1) / (index + 1);
    const float c = 1 - cosine;
    return mix(r * r, 1.0f, c * c * c * c * c);
}

// Reflects, or refracts by Snell's law. `ratio` is the refractive index behind the ray over the one ahead.
__device__ float3 through_glass(float3 direction, float3 normal, float ratio, Random& random) {
    const float cos_in = -dot(direction, normal);
    const float cos_out = sqrtf(fmaxf(1 - ratio * ratio * (1 - cos_in * cos_in), 0));
    if (random.uniform() < fresnel(fminf(cos_in, cos_out), ratio)) return reflect(direction, normal);
    return ratio * direction + (ratio * cos_in - cos_out) * normal;
}

// The radiance that arrives along one random path.
__device__ float3 trace(float3 origin, float3 direction, int bounces, Random& random) {
    float3 light{};
    float3 throughput{1, 1, 1};
    bool sun_counted = false;
    for (int bounce = 0;; ++bounce) {
        const Hit hit = intersect(origin, direction);
        if (hit.distance >= nothing) {
            float3 sky = mix(horizon, zenith, sqrtf(fabsf(direction.y)));
            if (!sun_counted && dot(direction, to_sun()) > sun_cosine) sky += sunlight() / (2 * pi * (1 - sun_cosine));
            return light + throughput * sky;
        }
        if (bounce == bounces) return light;

        const float3 p = origin + hit.distance * direction;
        const Ball* ball = hit.ball;
        const float3 outward = ball ? normalize(p - float3{ball->x, ball->radius, ball->z}) : float3{0, 1, 0};
        const bool entering = dot(direction, outward) < 0;
        const float3 normal = entering ? outward : -outward;
        const bool dark_tile = (fract(p.x / 2) < 0.5f) != (fract(p.z / 2) < 0.5f);
        float3 color = ball ? ball->color : float3{0.5f, 0.46f, 0.42f};
        // The tiles fade to dark away from the middle, where they would only flicker.
        if (!ball) color = mix(color, float3{0.03f, 0.045f, 0.075f}, dark_tile ? 1 : smoothstep(2.5f, 9, length(p)));
        if (white) color = {1, 1, 1};

        sun_counted = false;
        if (ball && ball->material == Material::glass) {
            direction = through_glass(direction, normal, entering ? 1 / refraction : refraction, random);
            throughput *= color;
        } else if (ball && ball->material == Material::metal) {
            direction = reflect(direction, normal) + 0.99f * roughness * random.direction();
            if (dot(direction, normal) < 0) direction = reflect(direction, normal);
            throughput *= color;
        } else if (ball && random.uniform() < fresnel(-dot(direction, normal), 1.5f)) {
            direction = reflect(direction, normal);  // The paint's varnish.
        } else {
            // Lambert's law. Few random rays would find the sun, so aim one at it (next event estimation).
            throughput *= color;
            const float3 ray = toward_sun(random);
            if (dot(ray, normal) > 0 && intersect(p + 1e-3f * normal, ray).distance >= nothing)
                light += throughput * sunlight() * (dot(ray, normal) / pi);
            sun_counted = true;
            // The normal plus a point on the unit sphere is a cosine-weighted direction.
            direction = normal + 0.9999f * random.direction();
        }
        direction = normalize(direction);
        origin = p + normal * (dot(direction, normal) > 0 ? 1e-3f : -1e-3f);
    }
}

// Each pixel has its own generator, which a buffer keeps from frame to frame.
__device__ Random seed(int2 at) { return Random::seeded(at.x, at.y); }

__device__ float3 expose(int2 at, int2 size, const float3* screen, Random* generators, Camera camera, int sample,
                         int paths, int bounces, float aperture) {
    const int i = at.y * size.x + at.x;
    Random random = generators[i];
    const float focus = length(camera.position() - float3{0, 1, 0}) - 0.5f;
    float3 sum{};
    for (int path = 0; path < paths; ++path) {
        // A thin lens: rays from all over it meet again at the distance of the glass ball.
        const float2 jitter{random.uniform(), random.uniform()};
        const float3 ahead = camera.direction((to_float(at) + jitter) / to_float(size), size);
        const float3 lens = aperture * cross(ahead, random.direction());
        sum += trace(camera.position() + lens, normalize(focus * ahead - lens), bounces, random);
    }
    generators[i] = random;

    // A running mean. `sample` returns to 0 whenever the camera or a parameter changes.
    return sample == 0 ? sum / paths : mix(screen[i], sum / paths, 1.0f / (sample + 1));
}
