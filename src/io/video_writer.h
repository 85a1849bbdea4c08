#pragma once

#include <optional>
#include <vector>

#include "core/array_view.h"
#include "core/pending_file.h"
#include "core/pipe.h"
#include "core/process.h"

namespace easel::io {

enum class VideoType : std::uint8_t { mp4, webm, gif };

/// By the extension, in any case.
[[nodiscard]] std::optional<VideoType> video_type_of(const fs::path& path);

struct VideoOptions {
    VideoType type = VideoType::mp4;
    double fps = 60;
    bool alpha = false;  ///< Kept by WebM alone.
    bool live = false;   ///< Spend less time on each frame, and more bytes.
};

/// How the video will differ from frames of this size, for the user. Throws Error if the format cannot hold them.
[[nodiscard]] std::vector<std::string> check_video(const VideoOptions& options, Extent extent);

/// Encodes frames with ffmpeg. It belongs to the thread that makes it, which must have called survive_failed_writes.
/// Every call blocks, and throws Error.
class VideoWriter {
public:
    VideoWriter(const fs::path& path, const VideoOptions& options, Extent extent);

    /// RGBA8 of the video's size, top row first.
    void write(ArrayView frame);
    /// Ends the video, and returns it to be published. Without that, no file appears.
    [[nodiscard]] PendingFile& finish();

private:
    [[noreturn]] void fail_with(const Outcome& outcome) const;

    fs::path path_;
    PendingFile file_;
    Descriptor frames_;
    std::optional<Process> ffmpeg_;
};

}  // namespace easel::io
