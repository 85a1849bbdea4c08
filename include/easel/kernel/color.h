#pragma once

#include "easel/detail/colormaps.h"
#include "easel/kernel/vector.h"

namespace easel {

namespace detail {
__host__ __device__ inline float3 as_float3(Rgb color) { return {color.r, color.g, color.b}; }
}  // namespace detail

/// Colour maps, from t in 0..1: the same ones as the `colormap` setting.
namespace colormap {
__host__ __device__ inline float3 viridis(float t) { return detail::as_float3(detail::viridis(t)); }
__host__ __device__ inline float3 magma(float t) { return detail::as_float3(detail::magma(t)); }
__host__ __device__ inline float3 inferno(float t) { return detail::as_float3(detail::inferno(t)); }
__host__ __device__ inline float3 plasma(float t) { return detail::as_float3(detail::plasma(t)); }
__host__ __device__ inline float3 turbo(float t) { return detail::as_float3(detail::turbo(t)); }
__host__ __device__ inline float3 coolwarm(float t) { return detail::as_float3(detail::coolwarm(t)); }
}  // namespace colormap

/// RGB from a hue in turns (0 is red, and it repeats after 1), and a saturation and value in 0..1.
__host__ __device__ inline float3 hsv(float hue, float saturation, float value) {
    const auto channel = [=](float centre) {
        const float distance = fabsf(fract(hue - centre + 0.5f) - 0.5f);
        return value * mix(1.0f, clamp(2 - 6 * distance, 0.0f, 1.0f), saturation);
    };
    return {channel(0), channel(1.0f / 3), channel(2.0f / 3)};
}

/// Clamps to 0..1 and rounds to 8 bits, for kernels that write `uchar4`.
__host__ __device__ inline uchar4 to_rgba8(float3 color, float alpha = 1) {
    const auto byte = [](float value) { return static_cast<unsigned char>(lrintf(detail::unit_clamp(value) * 255)); };
    return {byte(color.x), byte(color.y), byte(color.z), byte(alpha)};
}

}  // namespace easel
