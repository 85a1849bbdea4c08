#pragma once

#include <cstdint>

#include "plugin/rate.h"

namespace easel::source {

/// The timetable of a plugin that runs free: when its frames and its pictures are due. Frames are queued in batches,
/// since waiting for each would leave a GPU idle. Times are in milliseconds, on any one clock.
class Pacer {
public:
    /// A change is noticed, and a pause heeded, between batches.
    static constexpr double batch_ms = 4;
    static constexpr std::int64_t most_frames = 512;

    /// Another rate starts its timetable afresh.
    void set_rate(plugin::Rate rate, double now_ms);
    /// Frames may now take far longer than they did, so batches start again from one.
    void forget_speed() { batch_frames_ = 1; }

    [[nodiscard]] double next_frame_in_ms(double now_ms) const;
    /// How many to queue together now; 0 if none is due.
    [[nodiscard]] std::int64_t frames_due(double now_ms) const;
    void note_frames(std::int64_t count, double start_ms, double end_ms);

    [[nodiscard]] double next_picture_in_ms(double now_ms) const;
    /// Pictures are `period_ms` apart, or more if drawing them would take over half of the time.
    void note_picture(double period_ms, double start_ms, double end_ms);

private:
    [[nodiscard]] double frame_period_ms() const { return 1000 / rate_.frames_per_second; }

    plugin::Rate rate_;
    std::int64_t batch_frames_ = 1;
    double frame_ms_ = 0;  ///< What one took in the last batch.
    double next_frame_ms_ = 0;
    double next_picture_ms_ = 0;
};

}  // namespace easel::source
