#pragma once

#include <set>

#include "io/encode.h"
#include "io/video_writer.h"

namespace easel::record {

/// Numbered files in one folder.
struct Sequence {
    fs::path folder;  ///< Empty for the working one.
    std::string prefix;
    int digits = 1;
    std::string suffix;

    [[nodiscard]] fs::path file(std::int64_t frame) const;
    /// The numbers of the files that exist. Throws Error.
    [[nodiscard]] std::set<std::int64_t> existing() const;
};

/// Where frames go. With neither type, it is raw frames.
struct Output {
    fs::path path;
    std::optional<io::FileType> file_type;
    std::optional<io::VideoType> video_type;
    std::optional<Sequence> sequence;
    std::string buffer;  ///< The one that it takes, if that is its own choice.

    [[nodiscard]] bool is_raw() const { return !file_type && !video_type; }
    [[nodiscard]] bool takes_every_frame() const { return sequence || !file_type; }
    /// Whether it gets the picture as it is shown, rather than the stored values.
    [[nodiscard]] bool is_shown() const { return file_type != io::FileType::npy && file_type != io::FileType::exr; }
};

}  // namespace easel::record
