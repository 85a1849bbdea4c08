#pragma once

#include <map>

#include "core/stopwatch.h"
#include "web/codec_choice.h"
#include "web/host_picture.h"
#include "web/video_encoder.h"
#include "web/workers.h"

namespace easel::web {

/// Brings each viewer up to the newest picture, whenever its link has room, in the form that suits it. Image files are
/// shared between viewers; a video stream is one viewer's own. It encodes on threads of its own, and belongs to one.
class PictureSender {
public:
    enum class Urgency : std::uint8_t {
        usual,
        stale,   ///< It was computed before a change, so it is sent only if the next is slow to come.
        answer,  ///< It is the first to show a change.
    };

    /// Further viewers get JPEG. Those who steer come first.
    static constexpr int most_video_streams = 4;

    /// `notify` is called from other threads when `update` has something to do. `period_ms` is the pace of pictures.
    PictureSender(Transport& transport, int jpeg_quality, double period_ms, std::function<void()> notify);

    void add(ClientId id, Access access);
    void remove(ClientId id) { viewers_.erase(id); }
    void set_mode(ClientId id, PictureMode mode, bool decodes_video);
    /// The size that the pages have asked for.
    void set_page_size(Extent size) { page_size_ = size; }

    [[nodiscard]] bool wants_picture() const;
    /// Whether it is only points, and so few that the threads keep up with a screen.
    [[nodiscard]] bool can_paint(const Geometry& geometry) const;
    /// Makes it the newest. Any geometry must be points. It is no longer needed once this returns. Throws Error.
    void submit(const Picture& picture, Urgency urgency);
    /// Sends what has been encoded, and starts on more. A picture that `is_still` is followed by an exact copy.
    void update(bool is_still);

    /// The newest picture as a PNG. Throws Error if there is none.
    [[nodiscard]] std::shared_future<Parcel> exact_picture();
    /// Why the last picture was lost; empty if it was not.
    [[nodiscard]] const std::string& error() const { return error_; }

private:
    struct Stream {
        VideoEncoder encoder;
        std::atomic<double> encoding_ms = 0;  ///< Of the last frame.
    };
    struct Job {
        Codec codec = Codec::jpeg;
        std::shared_future<Parcel> result;
    };
    struct Viewer {
        Access access;
        std::optional<bool> decodes_video;  ///< A paced viewer gets no picture until it has said.
        CodecChoice choice;
        std::uint64_t serial = 0;  ///< Of the last picture that was started for it.
        bool is_exact = false;     ///< It has been sent an exact copy of that.
        std::deque<Job> jobs;
        std::shared_ptr<Stream> stream;
        Stopwatch since_frame;
    };

    [[nodiscard]] bool is_ready(ClientId id, const Viewer& viewer) const;
    [[nodiscard]] bool may_stream(ClientId id, const Viewer& viewer) const;
    [[nodiscard]] const std::shared_future<Parcel>& file(Codec codec);
    [[nodiscard]] std::shared_future<Parcel> video_frame(Viewer& viewer, const Room& room);
    void start(ClientId id, Viewer& viewer, bool is_still);
    void send_finished(ClientId id, Viewer& viewer);
    void follow_up(ClientId id, Viewer& viewer);

    Transport& transport_;
    int jpeg_quality_;
    double period_ms_;
    int file_threads_;
    Extent page_size_{0, 0};
    std::map<ClientId, Viewer> viewers_;
    std::string error_;
    Stopwatch clock_;

    /// One is free when no job holds it.
    std::vector<std::shared_ptr<HostPicture>> pool_;
    std::shared_ptr<HostPicture> newest_;
    std::uint64_t serial_ = 0;
    Urgency urgency_ = Urgency::usual;
    Stopwatch since_newest_;
    std::map<Codec, std::shared_future<Parcel>> files_;  ///< Of the newest.
    Workers workers_;
};

}  // namespace easel::web
