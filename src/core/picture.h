#pragma once

#include <array>
#include <optional>
#include <span>

#include "core/display.h"

struct CUstream_st;

namespace easel {

enum class Primitive : std::uint8_t { points, mesh };

inline constexpr double largest_point = 255;
/// GL counts vertices and indices in ints, and a mesh has two indices a vertex.
inline constexpr std::size_t most_vertices = std::size_t{1} << 28U;

// The formats that a Shape takes.
[[nodiscard]] constexpr bool is_position(Format format) {
    return format.scalar == Scalar::f32 && (format.channels == 3 || format.channels == 4);
}

[[nodiscard]] constexpr bool is_color(Format format) {
    const bool fractions =
        format.scalar == Scalar::f32 || format.scalar == Scalar::f16 || format.encoding != Encoding::plain;
    // GL takes blue first only with four channels.
    return fractions && (format.channels == 4 || (format.channels == 3 && format.encoding != Encoding::normalized_bgr));
}

/// Points, or a grid of them joined into a surface. Its memory is of the same kind as its picture's.
struct Shape {
    Primitive primitive = Primitive::points;
    const void* positions = nullptr;
    Layout layout;                 ///< Of the positions: three or four floats each, starting with x, y, z.
    const void* colors = nullptr;  ///< One for each position; null for white.
    Format color_format;
    std::size_t count = 0;  ///< How many of the positions are drawn.
    float point_size = 1;   ///< In the picture's pixels.
    Blend blend = Blend::none;
};

/// What is drawn over a picture, in order.
struct Geometry {
    std::span<const Shape> shapes;
    std::array<double, 17> camera{};  ///< The numbers of an easel::Camera.
    double nearest = 0;               ///< Anything closer to the camera is cut away.
};

/// A finished picture, borrowed from its maker. It is 2D wherever it is drawn.
struct Picture {
    const void* data = nullptr;
    Layout layout;
    Display display;
    /// When set, `data` is CUDA device memory and work on it belongs on this stream. Otherwise it is host memory.
    CUstream_st* stream = nullptr;
    int device = 0;  ///< The stream's.
    Geometry geometry;
    /// The device goes on with other work meanwhile, which whatever is queued on the stream may have to wait for.
    bool device_is_busy = false;

    [[nodiscard]] std::optional<int> cuda_device() const {
        return stream != nullptr ? std::optional(device) : std::nullopt;
    }
};

}  // namespace easel
