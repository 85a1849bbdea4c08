#pragma once

#include <string>
#include <vector>

#include "easel/display.h"

namespace easel::figure {

struct Tick {
    double value = 0;
    double fraction = 0;  ///< Of the way from the range's `low` to its `high`.
    std::string text;
};

/// Round values along a range.
struct Ticks {
    std::vector<Tick> all;
    /// What has been taken out of every text to keep it short, such as "×10⁻⁶ + 300"; mostly empty.
    std::string factor;

    /// The label of their axis, with the factor.
    [[nodiscard]] std::string labelled(const std::string& label) const;
    /// About how many lines of text the longest is wide.
    [[nodiscard]] double width() const;
};

/// About `wanted` ticks, and no more than one over. They are 1, 2 or 5 times a power of ten apart; or, with `log`,
/// powers of ten where the range is wide enough. `low` may be the greater end.
[[nodiscard]] Ticks ticks_of(ValueRange range, int wanted, bool log = false);

/// Where a value lies in a range, from 0 to 1. All of a flat range is in the middle.
[[nodiscard]] double fraction_of(double value, ValueRange range, bool log = false);

/// With so many significant digits, a true minus sign, and a power of ten where that is shorter.
[[nodiscard]] std::string short_number(double value, int digits);

}  // namespace easel::figure
