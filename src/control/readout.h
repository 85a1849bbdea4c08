#pragma once

// The value under the pointer, as every front end shows it.

#include <algorithm>
#include <array>

#include "core/fail.h"
#include "easel/format.h"

namespace easel::control {

/// The column and stored row of the element nearest to `position`, which is in fractions of the picture as shown.
[[nodiscard]] inline std::array<int, 2> element_at(std::array<double, 2> position, Extent extent, bool flip) {
    const auto index = [](double fraction, int count) {
        return std::min(static_cast<int>(std::clamp(fraction, 0.0, 1.0) * count), count - 1);
    };
    return {index(position[0], extent.width), index(flip ? 1 - position[1] : position[1], extent.height)};
}

/// With no more digits than the format holds.
[[nodiscard]] inline std::string number_text(double value, Format format) {
    const bool is_narrow = is_float(format.scalar) && format.scalar != Scalar::f64;
    return is_narrow ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{}", value);
}

}  // namespace easel::control
