#include "source/pacer.h"

#include <algorithm>
#include <utility>

namespace easel::source {
namespace {

/// A delay of up to this is made up for. After a longer one, such as a pause, the frames do not rush.
constexpr double longest_delay_ms = 50;
constexpr double most_growth = 4;

}  // namespace

void Pacer::set_rate(plugin::Rate rate, double now_ms) {
    if (std::exchange(rate_, rate) != rate) next_frame_ms_ = now_ms;
}

double Pacer::next_frame_in_ms(double now_ms) const { return std::max(0.0, next_frame_ms_ - now_ms); }

std::int64_t Pacer::frames_due(double now_ms) const {
    if (now_ms < next_frame_ms_) return 0;
    auto count = static_cast<double>(batch_frames_);
    if (!rate_.is_max()) count = std::min(count, 1 + (now_ms - next_frame_ms_) / frame_period_ms());
    // A batch ends when a picture is due, so that pictures are evenly spaced.
    if (const double room_ms = next_picture_in_ms(now_ms); room_ms > 0 && frame_ms_ > 0)
        count = std::min(count, 1 + room_ms / frame_ms_);
    return static_cast<std::int64_t>(count);
}

void Pacer::note_frames(std::int64_t count, double start_ms, double end_ms) {
    frame_ms_ = (end_ms - start_ms) / static_cast<double>(count);
    const double most = std::min<double>(most_frames, most_growth * static_cast<double>(batch_frames_));
    batch_frames_ = static_cast<std::int64_t>(std::clamp(batch_ms / frame_ms_, 1.0, most));
    if (start_ms - next_frame_ms_ > longest_delay_ms) next_frame_ms_ = start_ms;
    next_frame_ms_ += static_cast<double>(count) * frame_period_ms();
}

double Pacer::next_picture_in_ms(double now_ms) const { return std::max(0.0, next_picture_ms_ - now_ms); }

void Pacer::note_picture(double period_ms, double start_ms, double end_ms) {
    // Keeping to a timetable, rather than to a gap, makes up for late pictures.
    next_picture_ms_ = std::max({next_picture_ms_ + period_ms, start_ms + period_ms / 2, 2 * end_ms - start_ms});
}

}  // namespace easel::source
