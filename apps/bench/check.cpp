#include "check.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace easel::bench {

void Tally::add(double found, double expected, int x, int y) {
    const double error = std::isnan(found - expected) ? INFINITY : std::abs(found - expected);
    ++count_;
    if (error > tolerance_) ++wrong_;
    if (error > worst_.error) worst_ = {error, found, expected, x, y};
}

Check Tally::verdict() const {
    if (count_ == 0) return {false, "there was nothing to compare"};
    if (wrong_ == 0) return {true, fmt::format("{} values within {:.3g}", count_, tolerance_)};
    if (static_cast<double>(wrong_) <= spare_share_ * static_cast<double>(count_))
        return {true, fmt::format("all but {} of {} values within {:.3g}", wrong_, count_, tolerance_)};
    return {false,
            fmt::format("{} of {} values are off by more than {:.3g}; the worst, at ({}, {}), is {:.7g}, not {:.7g}",
                        wrong_, count_, tolerance_, worst_.x, worst_.y, worst_.found, worst_.expected)};
}

void visit_sample(Extent extent, int count, const std::function<void(int x, int y)>& visit) {
    const std::size_t width = extent.width;
    // A stride that shared a factor with the width would keep to a few columns.
    std::size_t stride = std::max<std::size_t>(1, extent.count() / count);
    while (std::gcd(stride, width) != 1) ++stride;
    for (std::size_t i = 0; i < extent.count(); i += stride)
        visit(static_cast<int>(i % width), static_cast<int>(i / width));
    if (stride == 1) return;
    visit(extent.width - 1, 0);
    visit(0, extent.height - 1);
    visit(extent.width - 1, extent.height - 1);
}

}  // namespace easel::bench
