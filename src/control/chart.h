#pragma once

#include "easel/display.h"
#include "figure/drawing.h"
#include "source/series.h"

namespace easel::control {

/// The room that a chart's ticks need around it.
inline constexpr figure::Margins chart_margins{3.7, 0.5, 0.9, 1.5};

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
    ValueRange x;
    ValueRange y;
    std::string caption;  ///< What x is, and any factor that its ticks leave out.
    figure::Drawing drawing;
};

/// A logarithmic chart goes down to the least value above zero, and has anything less at its bottom.
[[nodiscard]] Chart chart_of(const source::Series& series);

}  // namespace easel::control
