#pragma once

#include <functional>
#include <vector>

namespace easel::app {

/// A measurement that was repeated: its median, and its 10th and 90th percentiles.
struct Figure {
    double median = 0;
    double low = 0;
    double high = 0;
    int count = 1;

    [[nodiscard]] Figure operator*(double factor) const {
        return {median * factor, low * factor, high * factor, count};
    }
};

/// There must be a value.
[[nodiscard]] Figure summarize(std::vector<double> values);
[[nodiscard]] inline Figure exactly(double value) { return {value, value, value}; }

/// How long a measurement goes on.
struct Effort {
    double run_ms = 15;
    int runs = 5;
};

/// Microseconds for each call of `frame`, by the clock on the wall. A run is as many calls as fill its time, then
/// `finish`, which must wait for all that they queued. The runs that find that number are the warm-up.
[[nodiscard]] Figure measure_us(const std::function<void()>& frame, const std::function<void()>& finish,
                                Effort effort = {});

}  // namespace easel::app
