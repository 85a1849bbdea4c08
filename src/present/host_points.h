#pragma once

#include "core/picture.h"

namespace easel::present {

/// The work that `paint_points` would have, in pixels painted. Infinite if there is a mesh.
[[nodiscard]] double points_work(const Geometry& geometry);

/// Paints points that are in host memory over RGBA8 pixels, top row first, with no GL. The result is that of
/// gl::ShapePainter, but for rounding.
void paint_points(const Geometry& geometry, std::span<std::uint8_t> pixels, Extent extent);

}  // namespace easel::present
