#pragma once

#include <functional>

#include "engine/feed.h"
#include "io/video_index.h"

namespace easel::engine {

/// Plays a video in a loop: the frame at `time` is number floor(time * fps), modulo the count. A thread decodes ahead
/// of the last one asked for, in the direction of travel; a short video is kept whole.
/// `convert` gives a decoded array the input's format, and must treat each channel of each pixel alike.
[[nodiscard]] std::shared_ptr<Feed> make_video_feed(const io::VideoIndex& video,
                                                    const std::function<void(HostArray&)>& convert);

}  // namespace easel::engine
