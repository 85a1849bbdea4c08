#include "studio/recording.h"

#include <algorithm>

#include "core/fail.h"

namespace easel::studio {
namespace {

std::string outcome_of(const record::Recorder::Status& status) {
    if (!status.done) return "The recording could not be finished in time";
    std::string text = status.error.empty() ? "" : fmt::format("The recording stopped: {}. ", status.error);
    if (status.kept_in.empty()) return text + "No frame was recorded";
    text += fmt::format("Saved {} frame{} in {}", status.written, status.written == 1 ? "" : "s", status.kept_in);
    return status.dropped == 0 ? text : fmt::format("{}; the encoder had no time for {} more", text, status.dropped);
}

}  // namespace

void Recording::set_recorder(std::unique_ptr<record::Recorder> recorder) {
    const std::lock_guard lock(mutex_);
    recorder_.swap(recorder);
}

std::string Recording::toggle(const std::string& stem, double fps, bool in_real_time) {
    if (recorder_) {
        stop();
        return "Finishing the recording";
    }
    const record::Recorder::Clock clock = [started = Stopwatch()] { return started.elapsed_ms() / 1000; };
    set_recorder(std::make_unique<record::Recorder>(stem, fps, in_real_time ? clock : nullptr));
    period_ms_ = 1000 / fps;
    due_ms_ = clock_.elapsed_ms();
    return "Recording to " + fs::absolute(recorder_->path()).string();
}

void Recording::stop() {
    if (!is_on()) return;
    stopping_ = true;
    recorder_->finish();
}

void Recording::offer(const std::function<void(record::Recorder&)>& add) {
    const double now_ms = clock_.elapsed_ms();
    // The slack keeps every frame of a screen that refreshes at this very rate.
    if (!is_on() || now_ms < due_ms_ - period_ms_ / 2) return;
    due_ms_ = std::max(due_ms_ + period_ms_, now_ms);
    add(*recorder_);
}

std::string Recording::take_outcome() {
    if (!recorder_) return "";
    const record::Recorder::Status status = recorder_->status();
    if (!status.done) return "";
    set_recorder(nullptr);
    stopping_ = false;
    return outcome_of(status);
}

std::string Recording::conclude(std::chrono::milliseconds patience) {
    const std::lock_guard lock(mutex_);
    if (!recorder_) return "";
    recorder_->finish();
    return outcome_of(recorder_->status(patience));
}

}  // namespace easel::studio
