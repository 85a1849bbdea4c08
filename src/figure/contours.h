#pragma once

#include <array>
#include <span>
#include <vector>

namespace easel::figure {

using Line = std::vector<std::array<double, 2>>;

/// The lines along which a grid of values, interpolated, equals `level`. Value (i, j) is at x = i, y = j. A closed line
/// ends where it starts, and none enters a cell with a corner that is not finite.
[[nodiscard]] std::vector<Line> trace_contour(std::span<const double> values, int columns, double level);

}  // namespace easel::figure
