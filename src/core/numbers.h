#pragma once

#include <cstddef>

#include "easel/format.h"

namespace easel {

/// The number stored at `from`, which need not be aligned.
[[nodiscard]] double load_scalar(const std::byte* from, Scalar scalar);

/// Stores `value`. For an integer type it is rounded to nearest and clamped, and NaN becomes 0.
void store_scalar(std::byte* to, Scalar scalar, double value);

struct ScalarRange {
    double lowest;
    double highest;
};
[[nodiscard]] ScalarRange range_of(Scalar scalar);

}  // namespace easel
