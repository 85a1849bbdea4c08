#pragma once

#include <string>
#include <vector>

#include "core/files.h"
#include "core/process.h"
#include "easel/format.h"

namespace easel::io {

/// Whether the file starts as a video does, or is named as one that has no signature.
[[nodiscard]] bool is_video(const fs::path& file);

/// What a video's first picture stream holds.
struct VideoIndex {
    fs::path file;
    Layout layout;  ///< Of a frame, upright: `rgba8`, or `rgba16` from more than 8 bits.
    double fps = 0;
    std::int64_t count = 0;
    /// Each frame's timestamp, in ticks, and the frames that decoding can start from. Empty unless seeks are exact.
    std::vector<std::int64_t> stamps;
    std::vector<std::int64_t> key_frames;
    double tick_s = 0;
    std::string_view decoder;          ///< Empty for ffmpeg's own choice.
    std::string_view matrix = "auto";  ///< From YUV to RGB, as ffmpeg's `scale` filter names it.
    std::vector<std::string> notes;    ///< Each names the file.
};

/// Asks ffprobe. MP4 and Matroska files are only read through; others are decoded, to count their frames.
/// Blocks, and throws Error.
[[nodiscard]] VideoIndex index_video(const fs::path& file);

/// Adds the file as the input of ffmpeg or ffprobe, in no format that could lead them to other files or to the network.
void add_video_input(Command& command, const fs::path& file);

}  // namespace easel::io
