#pragma once

// Random numbers and noise. They are plain arithmetic, so every back end gives the same sequence.

#include "easel/kernel/vector.h"

namespace easel {

/// Scrambles 32 bits, one to one, with the constants of O'Neill's PCG (RXS-M-XS).
__host__ __device__ constexpr unsigned hash(unsigned value) {
    value = value * 747796405U + 2891336453U;
    value = (value ^ value >> (4 + (value >> 28U))) * 277803737U;
    return value ^ value >> 22U;
}

template <class... More>
__host__ __device__ constexpr unsigned hash(unsigned first, unsigned second, More... more) {
    return hash(hash(first) + second, more...);
}

/// A generator with four bytes of state, which a buffer can keep from frame to frame.
struct Random {
    unsigned state;

    /// A different sequence for each list of whole numbers, as in `Random::seeded(at.x, at.y, frame)`.
    template <class... Seeds>
    __host__ __device__ static constexpr Random seeded(Seeds... seeds) {
        return Random{hash(static_cast<unsigned>(seeds)...)};
    }

    __host__ __device__ constexpr unsigned bits() { return hash(state += 0x9E3779B9U); }
    /// From 0 up to, but never, 1.
    __host__ __device__ constexpr float uniform() { return static_cast<float>(bits() >> 8U) / 16777216.0f; }

    /// Mean 0 and variance 1, by the Box-Muller transform.
    __host__ __device__ float normal() {
        const float radius = sqrtf(-2 * logf(1 - uniform()));
        return radius * cosf(2 * pi * uniform());
    }

    /// A point on the unit sphere.
    __host__ __device__ float3 direction() {
        const float z = 2 * uniform() - 1;
        const float angle = 2 * pi * uniform();
        const float radius = sqrtf(1 - z * z);
        return {radius * cosf(angle), radius * sinf(angle), z};
    }
};

/// Smooth value noise in 0..1, with features about one unit across.
__host__ __device__ inline float noise(float3 p) {
    const float3 cell{floorf(p.x), floorf(p.y), floorf(p.z)};
    const float3 t = map(p - cell, [](float x) { return x * x * x * (x * (6 * x - 15) + 10); });
    const auto corner = [&](int x, int y, int z) {
        return Random::seeded(static_cast<int>(cell.x) + x, static_cast<int>(cell.y) + y, static_cast<int>(cell.z) + z)
            .uniform();
    };
    const auto face = [&](int z) {
        return mix(mix(corner(0, 0, z), corner(1, 0, z), t.x), mix(corner(0, 1, z), corner(1, 1, z), t.x), t.y);
    };
    return mix(face(0), face(1), t.z);
}

/// Layers of noise, each twice as fine and half as strong as the last; in 0..1.
__host__ __device__ inline float fractal_noise(float3 p, int octaves = 5) {
    float sum = 0;
    float total = 0;
    float weight = 1;
    for (int octave = 0; octave < octaves; ++octave) {
        sum += weight * noise(p);
        total += weight;
        weight /= 2;
        p = 2 * p + 17.3f;
    }
    return sum / total;
}

}  // namespace easel
