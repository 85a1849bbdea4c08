#pragma once

#include <algorithm>
#include <array>
#include <csignal>
#include <functional>

#include "core/stopwatch.h"
#include "record/pipeline.h"

namespace easel::app {

/// How far one stage of the work has come.
struct Progress {
    std::string_view unit;  ///< A literal, such as "frames". Another one starts another stage.
    std::int64_t done = 0;
    std::int64_t total = 0;

    [[nodiscard]] double share() const {
        return std::min(1.0, static_cast<double>(done) / std::max(1.0, static_cast<double>(total)));
    }
};

/// How fast the present stage has gone since it was first seen.
class ProgressMeter {
public:
    [[nodiscard]] double per_second(const Progress& now);

private:
    Progress stage_start_;
    Stopwatch stage_clock_;
};

/// The count, the rate and the time left.
[[nodiscard]] std::string progress_text(const Progress& progress, double rate);
/// The same after a bar, in `columns` characters at most.
[[nodiscard]] std::string progress_line(const Progress& progress, double rate, int columns);

/// A thread that draws the progress bar, if standard error is a terminal, and acts on SIGINT, SIGTERM and SIGHUP: the
/// first closes the pipelines, and a later one ends the process at once. A process has one at a time.
class RenderMonitor {
public:
    struct Duties {
        /// Without it, there is no bar.
        std::function<Progress()> progress;
        /// Called again and again once a signal has come and the pipelines are done.
        std::function<void()> after_interruption;
        /// If there is one, it is called ten times a second.
        std::function<void()> on_tick;
    };

    /// The pipelines must outlive it.
    RenderMonitor(std::vector<record::Pipeline*> pipelines, Duties duties);
    RenderMonitor(const RenderMonitor&) = delete;
    RenderMonitor& operator=(const RenderMonitor&) = delete;
    ~RenderMonitor();

    /// Names the signal, if one has come. Any thread may ask.
    [[nodiscard]] static const char* interruption();
    /// Takes the bar off the terminal for good. Any thread may call it.
    void erase_bar();

private:
    void watch(const std::stop_token& stop);
    void draw_bar();

    std::vector<record::Pipeline*> pipelines_;
    Duties duties_;
    std::array<struct sigaction, 3> earlier_{};
    std::mutex mutex_;
    bool draws_;
    bool drawn_ = false;
    ProgressMeter meter_;
    std::jthread thread_;
};

}  // namespace easel::app
