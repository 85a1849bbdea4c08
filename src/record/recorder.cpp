#include "record/recorder.h"

#include <cmath>
#include "core/fail.h"
#include "record/pipeline.h"

namespace easel::record {

Recorder::Recorder(const std::string& stem, double fps, Clock real_time) : fps_(fps), real_time_(std::move(real_time)) {
    const auto open = [&](std::unique_ptr<Sink> sink) {
        pipeline_ =
            std::make_unique<Pipeline>(real_time_ ? make_holding_sink(std::move(sink), &end_) : std::move(sink), 0);
    };
    if (!find_program("ffmpeg").empty()) {
        path_ = unused_path(stem, ".mp4");
        open(make_video_sink(path_, {.fps = fps, .live = true}));
        return;
    }
    path_ = unused_path(stem, "");
    if (std::error_code failure; !fs::create_directory(path_, failure))
        fail("cannot make the folder {}: {}", shown_path(path_), failure.message());
    const Output output{
        .path = path_, .file_type = io::FileType::png, .sequence = io::NumberedFiles{path_, "frame_", 5, ".png"}};
    open(make_file_sink(output));
}

Recorder::~Recorder() {
    finish();
    // A folder that got no frame is not worth keeping, and one that did is not removed.
    if (pipeline_->wait().written == 0) rmdir(path_.c_str());
}

bool Recorder::has_room() const { return pipeline_->has_room(); }

bool Recorder::add(ArrayView frame) { return add(Picture{frame.bytes.data(), frame.layout}); }

std::int64_t Recorder::frame_now() const { return std::llround((real_time_() - start_s_) * fps_); }

bool Recorder::add(const Picture& picture) {
    if (real_time_ && end_ == 0) start_s_ = real_time_();
    const std::int64_t number = real_time_ ? std::max(end_.load(), frame_now()) : end_.load();
    const bool taken = has_room() && pipeline_->push(picture, engine::Download::As::shown, {number});
    if (taken) end_ = number + 1;
    dropped_ += taken ? 0 : 1;
    return taken;
}

void Recorder::finish() {
    if (!is_finished_.exchange(true) && real_time_ && end_ > 0) end_ = std::max(end_.load(), frame_now());
    pipeline_->close(Ending::complete);
}

Recorder::Status Recorder::status(std::chrono::milliseconds patience) const {
    Pipeline::Status status = pipeline_->wait(patience);
    if (real_time_ && status.done && status.error.empty()) status.written = end_;
    return {status.written, dropped_, status.done, status.written > 0 ? std::move(status.kept_in) : "",
            std::move(status.error)};
}

}  // namespace easel::record
