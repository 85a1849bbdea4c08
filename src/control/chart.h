#pragma once

#include "source/series.h"

namespace easel::control {

/// A series as both panels draw it: a line through the means, over a band from the least values to the greatest.
struct Chart {
    /// Fractions of the chart, from its bottom left.
    struct Point {
        double x = 0;
        double least = 0;
        double mean = 0;
        double greatest = 0;
    };

    std::vector<Point> points;
    std::string latest;
    // The numbers at its edges.
    std::string bottom;
    std::string top;
    std::string left;
    std::string right;
};

/// A logarithmic chart goes down to the least value above zero, and has anything less at its bottom.
[[nodiscard]] Chart chart_of(const source::Series& series);

}  // namespace easel::control
