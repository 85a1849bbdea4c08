#pragma once

#include <array>
#include <span>

#include "core/display.h"

struct CUstream_st;

namespace easel {

enum class Primitive : std::uint8_t { points, mesh };
enum class Blend : std::uint8_t { none, alpha, add };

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

/// A finished 2D picture, borrowed from the engine until it runs its next frame.
struct Picture {
    const void* data = nullptr;
    Layout layout;
    Display display;
    /// When set, `data` is CUDA device memory and work on it belongs on this stream. Otherwise it is host memory.
    CUstream_st* stream = nullptr;
    Geometry geometry;
};

}  // namespace easel
