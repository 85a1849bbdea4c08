#pragma once

#include <chrono>

namespace easel {

class Stopwatch {
public:
    [[nodiscard]] double elapsed_ms() const {
        return std::chrono::duration<double, std::milli>(Clock::now() - start_).count();
    }

    /// Starts again, and returns the time until now.
    double lap_ms() {
        const Clock::time_point before = start_;
        start_ = Clock::now();
        return std::chrono::duration<double, std::milli>(start_ - before).count();
    }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point start_ = Clock::now();
};

}  // namespace easel
