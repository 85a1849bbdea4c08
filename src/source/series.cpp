#include "source/series.h"

#include <algorithm>
#include <cmath>

namespace easel::source {
namespace {

Series::Bin joined(const Series::Bin& a, const Series::Bin& b) {
    const std::int64_t count = a.count + b.count;
    return {.first_x = a.first_x,
            .last_x = b.last_x,
            .least = std::min(a.least, b.least),
            .greatest = std::max(a.greatest, b.greatest),
            .mean = std::lerp(a.mean, b.mean, static_cast<double>(b.count) / static_cast<double>(count)),
            .count = count};
}

}  // namespace

void Series::add(std::optional<double> x, double value) {
    const double at = x.value_or(last_x_.value_or(-1) + 1);
    if (last_x_ > at) {
        bins_.clear();
        values_in_bin_ = 1;
    }
    last_x_ = at;
    latest_ = value;
    if (!std::isfinite(value)) return;

    const Bin alone{at, at, value, value, value, 1};
    if (!bins_.empty() && bins_.back().count < values_in_bin_) {
        bins_.back() = joined(bins_.back(), alone);
        return;
    }
    if (bins_.size() == most_bins) {
        for (std::size_t i = 0; i < most_bins / 2; ++i) bins_[i] = joined(bins_[2 * i], bins_[2 * i + 1]);
        bins_.resize(most_bins / 2);
        values_in_bin_ *= 2;
    }
    bins_.push_back(alone);
}

}  // namespace easel::source
