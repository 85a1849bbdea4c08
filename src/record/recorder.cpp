#include "record/recorder.h"

#include "core/fail.h"
#include "record/pipeline.h"

namespace easel::record {

Recorder::Recorder(const std::string& stem, double fps) {
    if (!find_program("ffmpeg").empty()) {
        path_ = unused_path(stem, ".mp4");
        pipeline_ = std::make_unique<Pipeline>(make_video_sink(path_, {.fps = fps, .live = true}), 1);
        return;
    }
    path_ = unused_path(stem, "");
    if (std::error_code failure; !fs::create_directory(path_, failure))
        fail("cannot make the folder {}: {}", shown_path(path_), failure.message());
    const Output output{
        .path = path_, .file_type = io::FileType::png, .sequence = Sequence{path_, "frame_", 5, ".png"}};
    pipeline_ = std::make_unique<Pipeline>(make_file_sink(output), 0);
}

Recorder::~Recorder() {
    finish();
    // A folder that got no frame is not worth keeping, and one that did is not removed.
    if (pipeline_->wait().written == 0) rmdir(path_.c_str());
}

bool Recorder::has_room() const { return pipeline_->has_room(); }

bool Recorder::add(ArrayView frame) { return add(Picture{frame.bytes.data(), frame.layout}); }

bool Recorder::add(const Picture& picture) {
    const bool taken = has_room() && pipeline_->push(picture, engine::Download::As::shown, {added_});
    added_ += taken ? 1 : 0;
    dropped_ += taken ? 0 : 1;
    return taken;
}

void Recorder::finish() { pipeline_->close(Ending::complete); }

Recorder::Status Recorder::status(std::chrono::milliseconds patience) const {
    Pipeline::Status status = pipeline_->wait(patience);
    return {status.written, dropped_, status.done, status.written > 0 ? std::move(status.kept_in) : "",
            std::move(status.error)};
}

}  // namespace easel::record
