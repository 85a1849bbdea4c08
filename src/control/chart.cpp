#include "control/chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace easel::control {
namespace {

/// Halves are taken, so that the span of any two doubles is finite.
double fraction_between(double low, double high, double value) {
    return high / 2 > low / 2 ? (value / 2 - low / 2) / (high / 2 - low / 2) : 0.5;
}

}  // namespace

Chart chart_of(const source::Series& series) {
    Chart chart{.latest = fmt::format("{:.6g}", series.latest())};
    const std::vector<source::Series::Bin>& bins = series.bins();
    double low = INFINITY;
    double high = -INFINITY;
    for (const source::Series::Bin& bin : bins) {
        for (const double value : {bin.least, bin.mean, bin.greatest}) {
            if (series.is_log && value <= 0) continue;
            low = std::min(low, value);
            high = std::max(high, value);
        }
    }
    if (low > high) return chart;

    const auto height_of = [&](double value) {
        if (value < low) return 0.0;
        return series.is_log ? fraction_between(std::log(low), std::log(high), std::log(value))
                             : fraction_between(low, high, value);
    };
    const double left = bins.front().first_x;
    const double right = bins.back().last_x;
    for (const source::Series::Bin& bin : bins) {
        chart.points.push_back({fraction_between(left, right, bin.first_x / 2 + bin.last_x / 2), height_of(bin.least),
                                height_of(bin.mean), height_of(bin.greatest)});
    }
    // A small change in a large number needs more digits to show.
    const int digits = high - low < std::abs(low) / 100 && high > low ? 9 : 4;
    chart.bottom = fmt::format("{:.{}g}", low, digits);
    chart.top = fmt::format("{:.{}g}", high, digits);
    chart.left = fmt::format("{:.9g}", left);
    chart.right = fmt::format("{:.9g}", right);
    return chart;
}

}  // namespace easel::control
