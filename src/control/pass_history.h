#pragma once

#include "source/source.h"

namespace easel::control {

/// Each pass's times in the last frames that were shown, for a profile's graphs.
class PassHistory {
public:
    static constexpr std::size_t most_frames = 120;

    /// Adds the times in `status`, unless it has that frame's already. Another version of the plugin starts it over.
    void follow(const source::Status& status, std::int64_t frame);
    /// The oldest first.
    [[nodiscard]] const std::vector<float>& times_ms(std::size_t pass) const { return times_ms_[pass]; }

private:
    std::vector<std::vector<float>> times_ms_;
    std::weak_ptr<const source::Description> version_;
    std::int64_t frame_ = -1;
};

}  // namespace easel::control
