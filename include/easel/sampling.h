#pragma once

#include <cstdint>

namespace easel {

enum class Filter : std::uint8_t { nearest, linear };

/// What lies past a texture's edge; `border` is zero.
enum class Wrap : std::uint8_t { clamp, repeat, mirror, border };

/// Whether a texture spans 0..width or 0..1. Texel centres lie at +0.5 texels.
enum class Coordinates : std::uint8_t { texels, unit };

/// How a kernel samples a texture. `repeat` and `mirror` need `unit` coordinates.
struct Sampling {
    Filter filter = Filter::nearest;
    Wrap wrap = Wrap::clamp;
    Coordinates coordinates = Coordinates::texels;

    friend constexpr bool operator==(const Sampling&, const Sampling&) = default;
};

}  // namespace easel
