#pragma once

#include <algorithm>
#include <utility>

#include "easel/extent.h"

namespace easel::source {

/// How seldom a run is looked at, so that all that watching costs stays well under three hundredths of its time.
class WatchPace {
public:
    [[nodiscard]] static double look_period_ms(double measuring_ms) {
        constexpr double share_for_measures = 0.001;
        return std::clamp(measuring_ms / share_for_measures, 50.0, 2000.0);
    }

    /// The run has spent `taken_ms` on a copy of its picture, which one of the `cores` will encode.
    void note_picture(double taken_ms, Extent size, int cores) {
        constexpr double shortest_period_ms = 100;
        constexpr double share_for_copies = 0.003;
        constexpr double share_of_cores = 0.004;
        // What it takes one core to colour and encode a pixel.
        constexpr double pixel_ms = 20e-6;
        // The lesser of two: the first copy allocates, and one that was held up would stop the pictures for minutes.
        const double copying_ms = std::min(taken_ms, std::exchange(last_copy_ms_, taken_ms));
        const double encoding_ms = pixel_ms * static_cast<double>(size.count());
        picture_period_ms_ =
            std::max({shortest_period_ms, copying_ms / share_for_copies, encoding_ms / (share_of_cores * cores)});
    }

    /// A few are taken for nobody, so that a page that opens in the middle of a long frame gets a recent one.
    [[nodiscard]] double picture_period_ms(bool is_watched) const { return picture_period_ms_ * (is_watched ? 1 : 5); }
    /// An exact copy costs as much as several pictures, so it is only for one that has stood this long.
    [[nodiscard]] double still_after_ms() const { return 10 * picture_period_ms_; }

private:
    double last_copy_ms_ = 0;
    double picture_period_ms_ = 0;
};

}  // namespace easel::source
