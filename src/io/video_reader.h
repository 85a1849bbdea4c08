#pragma once

#include <optional>
#include <stop_token>

#include "core/pipe.h"
#include "easel/host_array.h"
#include "io/video_index.h"

namespace easel::io {

/// Decodes any frame of a video with ffmpeg, fastest in order. Only one thread may ever read from it.
class VideoReader {
public:
    explicit VideoReader(VideoIndex index) : index_(std::move(index)), seeks_(!index_.stamps.empty()) {}

    /// The same pixels, however the frame is reached; they last until the next call. Blocks. Throws Error if the video
    /// is damaged, or soon after `stop` is requested.
    [[nodiscard]] const HostArray& read(std::int64_t frame, const std::stop_token& stop = {});

private:
    [[nodiscard]] std::int64_t key_frame_for(std::int64_t frame) const;
    void start_at(std::int64_t frame);
    /// False at the end of ffmpeg's output.
    bool read_next(const std::stop_token& stop);

    VideoIndex index_;
    bool seeks_;
    /// ffmpeg 5.1 added this name for -vsync, and 9 dropped the old one.
    std::string_view timing_flag_ = "-fps_mode";
    HostArray pixels_;
    Descriptor frames_;
    std::optional<Process> ffmpeg_;
    bool sought_ = false;
    std::int64_t next_ = 0;
    /// The first frame that is known to be out of reach, and why.
    std::optional<std::pair<std::int64_t, std::string>> damage_;
};

}  // namespace easel::io
