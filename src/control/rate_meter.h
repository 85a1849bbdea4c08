#pragma once

#include <algorithm>
#include <cstdint>

namespace easel::control {

/// How fast a count grows, over the last half second, or its last step if that took longer.
class RateMeter {
public:
    void note(std::int64_t count, double now_ms) {
        constexpr double window_ms = 500;
        const double elapsed_ms = now_ms - start_ms_;
        if (count < start_count_) return restart(count, now_ms);
        if (elapsed_ms < window_ms) return;
        if (count == start_count_) {
            per_second_ = std::min(per_second_, 1000 / elapsed_ms);
            return;
        }
        per_second_ = 1000 * static_cast<double>(count - start_count_) / elapsed_ms;
        restart(count, now_ms);
    }

    /// Leaves out what has happened since the last figure, such as a pause.
    void restart(std::int64_t count, double now_ms) {
        start_count_ = count;
        start_ms_ = now_ms;
    }

    [[nodiscard]] double per_second() const { return per_second_; }

private:
    std::int64_t start_count_ = 0;
    double start_ms_ = 0;
    double per_second_ = 0;
};

}  // namespace easel::control
