#pragma once

#include <functional>
#include <mutex>

#include "core/stopwatch.h"
#include "record/recorder.h"

namespace easel::studio {

/// What the record button does: takes new pictures, at most `fps` in a second, and tells how it ended.
class Recording {
public:
    [[nodiscard]] bool is_on() const { return recorder_ && !stopping_; }
    /// Starts, or stops, and returns a line for the user. Throws Error.
    [[nodiscard]] std::string toggle(const std::string& stem, double fps, bool in_real_time);
    /// Returns at once. Does nothing if it is not on.
    void stop();

    /// Calls `add` if a frame is due.
    void offer(const std::function<void(record::Recorder&)>& add);
    /// Once, when the last frame has been written: where they are, or what went wrong. Otherwise empty.
    [[nodiscard]] std::string take_outcome();

    /// The same for a process that is about to end: stops, and blocks for `patience` at most. Any thread may call it.
    [[nodiscard]] std::string conclude(std::chrono::milliseconds patience);

private:
    void set_recorder(std::unique_ptr<record::Recorder> recorder);

    std::mutex mutex_;  ///< Held to change `recorder_`, and by other threads to read it.
    std::unique_ptr<record::Recorder> recorder_;
    bool stopping_ = false;
    Stopwatch clock_;
    double period_ms_ = 0;
    double due_ms_ = 0;
};

}  // namespace easel::studio
