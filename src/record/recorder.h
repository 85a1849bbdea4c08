#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>

#include "core/array_view.h"
#include "core/files.h"
#include "core/picture.h"

namespace easel::record {

class Pipeline;

/// Records what a window shows, without holding it up: to an MP4 if ffmpeg is installed, else to a folder of PNGs.
/// One thread may add frames, and any may finish it or ask for its status.
class Recorder {
public:
    /// In seconds, on any steady clock.
    using Clock = std::function<double()>;

    struct Status {
        std::int64_t written = 0;
        std::int64_t dropped = 0;  ///< For want of room.
        bool done = false;         ///< Nothing more will be written: after `finish`, or after an error.
        std::string kept_in;       ///< Once it is done, where the frames are; empty if there are none.
        std::string error;         ///< Such as a full disk, or an MP4's frames changing size.
    };

    /// Records to `stem`.mp4 or `stem`/frame_%05d.png, with a number added if that is taken. Each picture lasts
    /// 1 / fps; or, with a clock, as long as it was shown. Throws Error.
    Recorder(const std::string& stem, double fps, Clock real_time = {});
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;
    /// Finishes, and blocks until it is done.
    ~Recorder();

    /// The video, which appears when it is done, or the folder.
    [[nodiscard]] const fs::path& path() const { return path_; }

    /// Whether `add` would take a frame. Ask before paying to read one back.
    [[nodiscard]] bool has_room() const;
    /// Copies RGBA8 with the top row first. Never waits for the encoder: false if the frame was dropped.
    bool add(ArrayView frame);
    /// The same for the engine's picture as it is shown, without its geometry. One on a CUDA device, which must be
    /// this thread's, is downloaded in the background. Throws Error if that cannot start.
    bool add(const Picture& picture);
    /// Returns at once; `status` tells when it is done.
    void finish();

    /// Blocks until it is done, for `patience` at most.
    [[nodiscard]] Status status(std::chrono::milliseconds patience = {}) const;

private:
    /// In real time: the number of the frame that is now, counted from the first picture.
    [[nodiscard]] std::int64_t frame_now() const;

    fs::path path_;
    double fps_;
    Clock real_time_;
    std::atomic<double> start_s_ = 0;
    std::atomic<std::int64_t> end_ = 0;  ///< The number after the last frame's.
    std::atomic<bool> is_finished_ = false;
    std::unique_ptr<Pipeline> pipeline_;
    std::atomic<std::int64_t> dropped_ = 0;
};

}  // namespace easel::record
