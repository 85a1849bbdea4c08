#include "io/video_reader.h"

#include <poll.h>

#include <algorithm>

#include "core/fail.h"
#include "core/text.h"
#include "io/ffmpeg.h"

namespace easel::io {
namespace {

/// Starting ffmpeg again costs about as much as passing over this many frames.
constexpr std::int64_t frames_per_restart = 30;

}  // namespace

std::int64_t VideoReader::key_frame_for(std::int64_t frame) const {
    const auto after = std::ranges::upper_bound(index_.key_frames, frame);
    return seeks_ && after != index_.key_frames.begin() ? after[-1] : 0;
}

void VideoReader::start_at(std::int64_t frame) {
    ffmpeg_.reset();
    Command command = ffmpeg_command(require_program("ffmpeg", "reading " + shown_path(index_.file)));
    add_words(command, "-nostdin -reinit_filter 0");
    // The other files were decoded to be counted, and any damage was reported then.
    if (!index_.stamps.empty()) add_words(command, "-xerror");
    std::string selection = fmt::format("gte(n,{})", frame);
    const std::int64_t key = key_frame_for(frame);
    sought_ = key > 0;
    if (sought_) {
        const double seconds = static_cast<double>(index_.stamps[key]) * index_.tick_s + 1e-6;
        add_words(command, fmt::format("-copyts -noaccurate_seek -seek_timestamp 1 -ss {:.6f}", seconds));
        // Nothing passes until the very frame has come, so a seek that lands too late gives no frame, not a wrong one.
        selection = fmt::format("st(0,ld(0)+eq(pts,{}))", index_.stamps[frame]);
    }
    if (!index_.decoder.empty()) add_words(command, fmt::format("-c:v {}", index_.decoder));
    add_video_input(command, index_.file);
    const auto& [extent, dimensions, format] = index_.layout;
    add_words(command, fmt::format("-map 0:V:0 {} passthrough -vf select='{}',scale={}:{}:in_color_matrix={},settb=1,"
                                   "setpts=N -pix_fmt {} -f rawvideo pipe:1",
                                   timing_flag_, selection, extent.width, extent.height, index_.matrix,
                                   format == rgba8 ? "rgba" : "rgba64le"));
    Pipe pipe = make_pipe();
    command.output = pipe.writing.get();
    ffmpeg_.emplace(command);
    frames_ = std::move(pipe.reading);
    next_ = frame;
}

bool VideoReader::read_next(const std::stop_token& stop) {
    for (std::span<std::byte> rest = pixels_.bytes(); !rest.empty();) {
        if (stop.stop_requested()) {
            ffmpeg_.reset();
            fail("{}: reading was stopped", shown_path(index_.file));
        }
        pollfd readable{.fd = frames_.get(), .events = POLLIN};
        if (poll(&readable, 1, 50) <= 0) continue;
        const ssize_t got = ::read(frames_.get(), rest.data(), rest.size());
        if (got == 0 || (got < 0 && errno != EINTR)) return false;
        rest = rest.subspan(std::max<ssize_t>(got, 0));
    }
    ++next_;
    return true;
}

const HostArray& VideoReader::read(std::int64_t frame, const std::stop_token& stop) {
    if (damage_ && frame >= damage_->first) throw Error(damage_->second);
    if (pixels_.bytes().empty()) pixels_ = HostArray(index_.layout);
    if (!ffmpeg_ || frame < next_ || key_frame_for(frame) > next_ + frames_per_restart) start_at(frame);
    while (next_ <= frame) {
        if (read_next(stop)) continue;
        frames_ = {};
        const Outcome outcome = ffmpeg_->wait();
        ffmpeg_.reset();
        if (contains(outcome.output, "Unrecognized option 'fps_mode'") && timing_flag_ != "-vsync") {
            timing_flag_ = "-vsync";
        } else if (sought_) {
            seeks_ = false;
        } else {
            damage_.emplace(next_,
                            fmt::format("{}: frame {} of {} cannot be decoded: {}; encode the video again",
                                        shown_path(index_.file), next_, index_.count,
                                        replace_all(ffmpeg_complaint(outcome), ffmpeg_url(index_.file) + ": ", "")));
        }
        return read(frame, stop);
    }
    return pixels_;
}

}  // namespace easel::io
