#pragma once

#include <atomic>

#include "flags.h"

namespace easel::app {

/// A render's `--save-state`. Without that flag, it never has anything to save.
class StateSaver {
public:
    explicit StateSaver(const Flags& flags)
        : file_(flags.save_state), every_ms_(1000 * flags.save_state_every_s.value_or(INFINITY)) {}

    [[nodiscard]] bool is_wanted() const { return !file_.empty(); }
    /// The engine has come this far.
    void note(const engine::FrameInput& input, int samples, double start_time, double fps) {
        if (is_wanted()) unsaved_ = {input, samples, start_time, fps};
    }
    [[nodiscard]] bool is_due() const { return unsaved_ && since_saved_.elapsed_ms() > every_ms_; }

    /// Does nothing if no frame has run since the last time. Blocks, and throws Error.
    void save(engine::Engine& engine);
    /// A line for the message about a render that has not finished, or nothing. Any thread may ask.
    [[nodiscard]] std::string kept_text() const;

private:
    std::string file_;
    double every_ms_;
    std::optional<source::RunPosition> unsaved_;
    std::atomic<std::int64_t> saved_frames_ = -1;
    Stopwatch since_saved_;
};

}  // namespace easel::app
