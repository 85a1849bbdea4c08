// How stored values become colours.
#pragma once

#include <cstdint>

namespace easel {

enum class Tonemap : std::uint8_t { none, srgb, reinhard, aces };
enum class Colormap : std::uint8_t { grey, viridis, magma, inferno, plasma, turbo, coolwarm };

/// How points or a mesh mix with what lies behind them.
enum class Blend : std::uint8_t { none, alpha, add };

/// The values shown as black and as white.
struct ValueRange {
    double low = 0;
    double high = 1;
    friend constexpr bool operator==(const ValueRange&, const ValueRange&) = default;
};

}  // namespace easel
