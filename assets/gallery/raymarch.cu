/* easel
title = "Ray marching"
description = "A gyroid carved from a ball, drawn by sphere tracing in the style of a shader. Drag to orbit."
tonemap = "aces"
camera = { target = [0, 0.72, 0], distance = 5.8, yaw = 24, pitch = 15, fov = 30 }

[params]
frequency = { default = 7.5, min = 2, max = 16, help = "The gyroid's wave number" }
thickness = { default = 0.22, min = 0.05, max = 2, help = "Of its wall; from 1.6 on, the ball is solid" }
beads = { default = 18, min = 0, max = 40, help = "How many stand around it" }
spin = { default = 0.2, min = -2, max = 2, help = "Radians a second" }
glaze = { default = [0.02, 0.3, 0.36], color = true, group = "Look", help = "The colour of one side of the wall" }
penumbra = { default = 0.12, min = 0.01, max = 0.5, group = "Look", help = "How soft the shadows are" }
look = { default = "lit", choices = ["lit", "normals", "nearness"], group = "Look" }
*/
#include <easel/kernel.h>
#include <easel/shader.h>

using namespace easel;

// The scene is a signed distance function: for any point, how far away the nearest surface is, negative inside.
// It may say too little, but never too much. The union of two shapes is then a min, and their intersection a max.

__device__ mat2 rotation(float angle) { return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)); }

// A max whose crease is rounded by a parabola, where a and b are within `width` of each other.
__device__ float smooth_max(float a, float b, float width) {
    const float overlap = max(width - abs(a - b), 0.0f);
    return max(a, b) + overlap * overlap / (4 * width);
}

struct Scene {
    mat2 turn;
    float frequency, thickness;
    int beads;

    // Schoen's gyroid is close to where sin x cos y + sin y cos z + sin z cos x is 0. The sign tells its sides apart.
    __device__ float gyroid(vec3 p) const {
        p.xz *= turn;
        p *= frequency;
        return dot(sin(p), cos(p.yzx));
    }

    // The unit ball, resting on the floor, intersected with a wall around the gyroid.
    __device__ float carving(vec3 p) const {
        p.y -= 1;
        const float ball = length(p) - 1;
        if (ball > 0.5f) return ball;  // A bounding volume: far away, the wall need not be computed.
        // Dividing by the steepest slope, the Lipschitz constant, turns any function into a bound on distance.
        const float wall = (abs(gyroid(p)) - thickness) / (sqrt(3.0f) * frequency);
        return smooth_max(ball, wall, 0.03f);
    }

    // Domain repetition: mod folds every sector of the circle onto one, so forty beads cost no more than one.
    __device__ float necklace(vec3 p) const {
        if (beads == 0) return 1e9f;
        const float sector = 2 * pi / beads;
        const float angle = mod(atan(p.z, p.x), sector) - sector / 2;
        p.xz = length(p.xz) * vec2(cos(angle), sin(angle));
        return distance(p, vec3(1.45f, 0.11f, 0)) - 0.11f;
    }

    __device__ float shapes(vec3 p) const { return min(carving(p), necklace(p)); }
};

// Hart's sphere tracing: no surface is nearer than the distance, so the ray can safely advance by that much.
// Returns how far it went, or `limit` if it met nothing.
__device__ float march(const Scene& scene, vec3 origin, vec3 direction, float limit) {
    float t = 0;
    for (int i = 0; i < 200 && t < limit; ++i) {
        const float gap = scene.shapes(origin + t * direction);
        if (gap < 1e-4f * t) break;
        t += gap;
    }
    return min(t, limit);
}

// The normal is the gradient of the distance, here by central differences.
__device__ vec3 normal_at(const Scene& scene, vec3 p) {
    const auto rise = [&](vec3 offset) { return scene.shapes(p + offset) - scene.shapes(p - offset); };
    const vec2 e(1e-3f, 0);
    return normalize(vec3(rise(e.xyy), rise(e.yxy), rise(e.yyx)) + 1e-12f);
}

// Soft shadows: a ray to the sun that misses a shape by `gap` after a length t clears it by an angle of gap / t.
__device__ float sunlit(const Scene& scene, vec3 p, vec3 to_sun, float penumbra) {
    float clearance = 1;
    float t = 0.02f;
    for (int i = 0; i < 64 && t < 6 && clearance > 0; ++i) {
        const float gap = scene.shapes(p + t * to_sun);
        clearance = min(clearance, gap / (penumbra * t));
        t += clamp(gap, 0.015f, 0.25f);
    }
    return smoothstep(0, 1, clearance);
}

// Ambient occlusion: in the open, a point at some height above a surface is that far from everything.
__device__ float openness(const Scene& scene, vec3 p, vec3 normal) {
    float sum = 0;
    for (int i = 1; i <= 5; ++i) {
        const float height = 0.02f * i * i;
        sum += clamp(scene.shapes(p + height * normal) / height, 0.0f, 1.0f);
    }
    return sum / 5;
}

__device__ vec3 sky(vec3 direction) {
    return mix(vec3(0.05f, 0.055f, 0.08f), vec3(0.3f, 0.42f, 0.65f), smoothstep(0, 0.8f, direction.y));
}

// The wall has a colour on each side, and is white where the ball cuts it. The floor darkens outwards.
__device__ vec3 paint_at(const Scene& scene, vec3 p, bool is_floor, vec3 glaze) {
    const vec3 amber(0.85f, 0.25f, 0.03f);
    if (is_floor) return vec3(0.11f, 0.115f, 0.14f) * (0.15f + exp(-0.12f * dot(p, p)));
    if (length(p.xz) > 1.2f) return amber;
    p.y -= 1;
    return mix(scene.gyroid(p) > 0 ? glaze : amber, vec3(0.8f, 0.76f, 0.68f), smoothstep(0.985f, 0.995f, length(p)));
}

// Lambert's law for the sun and the sky, Blinn's highlight, and Schlick's approximation for the sky's reflection.
__device__ vec3 shade(const Scene& scene, vec3 p, vec3 normal, vec3 direction, vec3 paint, float gloss,
                      float penumbra) {
    const vec3 to_sun = normalize(vec3(-0.45f, 0.75f, 0.6f));
    const vec3 sunlight = vec3(1.9f, 1.65f, 1.3f) * sunlit(scene, p + 0.01f * normal, to_sun, penumbra);
    const float open = openness(scene, p, normal);
    const vec3 diffuse = sunlight * max(dot(normal, to_sun), 0.0f) + open * (sky(normal) + 0.3f);
    const float highlight = pow(max(dot(normal, normalize(to_sun - direction)), 0.0f), 80.0f);
    const float fresnel = 0.04f + 0.96f * pow(max(1 + dot(direction, normal), 0.0f), 5.0f);
    const vec3 mirrored = 2 * open * min(fresnel, 1.0f) * sky(reflect(direction, normal));
    return paint * diffuse + gloss * (0.6f * highlight * sunlight + mirrored);
}

__device__ vec3 pixel(vec2 uv, int2 size, Camera camera, float time, float frequency, float thickness, int beads,
                      float spin, vec3 glaze, float penumbra, int look) {
    const Scene scene{rotation(spin * time), frequency, thickness, beads};
    const vec3 eye = camera.position();
    const vec3 direction = camera.direction(uv, size);

    // The floor, y = 0, is met by division: marching along it would take many steps.
    const float horizon = length(eye) + 40;
    const float limit = direction.y < 0 && eye.y > 0 ? min(-eye.y / direction.y, horizon) : horizon;
    const float t = march(scene, eye, direction, limit);
    if (look == 2) return vec3(1 / (1 + t));
    if (t >= horizon) return sky(direction);

    const vec3 p = eye + t * direction;
    const bool is_floor = t >= limit;
    const vec3 normal = is_floor ? vec3(0, 1, 0) : normal_at(scene, p);
    if (look == 1) return 0.5f + 0.5f * normal;

    const vec3 paint = paint_at(scene, p, is_floor, glaze);
    const vec3 color = shade(scene, p, normal, direction, paint, is_floor ? 0 : 1, penumbra);
    return mix(color, sky(direction), smoothstep(3, 14, length(p)));  // Haze.
}
