#pragma once

#include "io/data_name.h"
#include "io/encode.h"
#include "io/video_writer.h"

namespace easel::record {

/// Where frames go. With neither type, it is raw frames.
struct Output {
    fs::path path;
    std::optional<io::FileType> file_type;
    std::optional<io::VideoType> video_type;
    std::optional<io::NumberedFiles> sequence;
    std::string buffer;  ///< The one that it takes, if that is its own choice.

    [[nodiscard]] bool is_raw() const { return !file_type && !video_type; }
    [[nodiscard]] bool takes_every_frame() const { return sequence || !file_type; }
    /// Whether it gets the picture as it is shown, rather than the stored values.
    [[nodiscard]] bool is_shown() const { return file_type != io::FileType::npy && file_type != io::FileType::exr; }
};

}  // namespace easel::record
