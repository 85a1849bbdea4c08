// How stored values become colours.
#pragma once

#include <cstdint>
#include <string>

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

/// What a picture's columns, or its rows, stand for.
struct Axis {
    /// The outer edges of the first and the last of them. If these are equal, they are counted from 0.
    double first = 0;
    double last = 0;
    std::string label{};
    friend bool operator==(const Axis&, const Axis&) = default;
};

struct Axes {
    Axis x{};
    Axis y{};
    friend bool operator==(const Axes&, const Axes&) = default;
};

}  // namespace easel
