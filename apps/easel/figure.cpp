#include "figure.h"

#include <algorithm>
#include <cmath>

#include "core/stopwatch.h"

namespace easel::app {

Figure summarize(std::vector<double> values) {
    std::ranges::sort(values);
    const std::size_t count = values.size();
    const std::size_t tail = count / 10;
    return {(values[(count - 1) / 2] + values[count / 2]) / 2, values[tail], values[count - 1 - tail],
            static_cast<int>(count)};
}

Figure measure_us(const std::function<void()>& frame, const std::function<void()>& finish, Effort effort) {
    const auto run_us = [&](long frames) {
        const Stopwatch clock;
        for (long i = 0; i < frames; ++i) frame();
        finish();
        return 1000 * clock.elapsed_ms() / static_cast<double>(frames);
    };
    // The first frame allocates and loads, so it says nothing of the rest.
    run_us(1);
    long frames = 1;
    double frame_us = run_us(frames);
    while (frame_us * static_cast<double>(frames) < 1000 * effort.run_ms / 2) frame_us = run_us(frames *= 2);
    frames = std::max(1L, std::lround(1000 * effort.run_ms / frame_us));

    std::vector<double> times_us(effort.runs);
    for (double& time_us : times_us) time_us = run_us(frames);
    return summarize(std::move(times_us));
}

}  // namespace easel::app
