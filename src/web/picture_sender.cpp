#include "web/picture_sender.h"

#include <algorithm>

#include "core/fail.h"
#include "io/encode.h"
#include "present/host_points.h"

namespace easel::web {
namespace {

constexpr int longest_jpeg_side = 65500;
/// A thread paints about this many pixels in the time that it has for one picture.
constexpr double most_work_per_thread = 3e6;
/// The rest of the link is for the panel, and for frames that come out large.
constexpr double video_share = 0.9;
constexpr double video_share_beside_download = 0.35;
/// A frame gets the bytes of this much time at most, as it is late by as long as it takes to send.
constexpr double longest_frame_ms = 25;

Bytes shared(std::string bytes) { return std::make_shared<const std::string>(std::move(bytes)); }

}  // namespace

PictureSender::PictureSender(Transport& transport, int jpeg_quality, double period_ms, std::function<void()> notify)
    : transport_(transport),
      jpeg_quality_(jpeg_quality),
      period_ms_(period_ms),
      // With two, a slow PNG never holds up the next JPEG.
      file_threads_(static_cast<int>(std::clamp(std::thread::hardware_concurrency() / 2, 2U, 6U))),
      workers_(file_threads_ + most_video_streams, std::move(notify)) {}

void PictureSender::add(ClientId id, Access access) { viewers_[id].access = access; }

void PictureSender::set_mode(ClientId id, PictureMode mode, bool decodes_video) {
    Viewer& viewer = viewers_.at(id);
    viewer.choice.mode = mode;
    viewer.decodes_video = decodes_video && viewer.access.is_paced;
    // Its decoder may have failed, and lost the last picture.
    viewer.stream.reset();
    viewer.serial = 0;
}

bool PictureSender::is_ready(ClientId id, const Viewer& viewer) const {
    if (viewer.access.is_paced && !viewer.decodes_video.has_value()) return false;
    // Frames of video are encoded in turn, so a second would only wait, unless it has points to paint first.
    const int most_jobs = viewer.stream && !newest_->has_points() ? 1 : file_threads_;
    return std::ssize(viewer.jobs) < std::min(most_jobs, transport_.room(id).pictures);
}

bool PictureSender::wants_picture() const {
    const auto busy =
        std::ranges::count_if(pool_, [&](const auto& each) { return each.use_count() > (each == newest_ ? 2 : 1); });
    const auto streams =
        std::ranges::count_if(viewers_, [](const auto& each) { return each.second.stream != nullptr; });
    return busy < file_threads_ + streams &&
           std::ranges::any_of(viewers_, [&](const auto& each) { return is_ready(each.first, each.second); });
}

bool PictureSender::can_paint(const Geometry& geometry) const {
    return present::points_work(geometry) <= most_work_per_thread * file_threads_;
}

void PictureSender::submit(const Picture& picture, Urgency urgency) {
    auto free = std::ranges::find_if(pool_, [](const auto& each) { return each.use_count() == 1; });
    if (free == pool_.end()) free = pool_.insert(free, std::make_shared<HostPicture>());
    // The count is read with no order, and a worker's last use must come before this.
    std::atomic_thread_fence(std::memory_order_acquire);
    const bool has_stream =
        std::ranges::any_of(viewers_, [](const auto& each) { return each.second.stream != nullptr; });
    (*free)->start(picture, has_stream ? engine::Download::As::video : engine::Download::As::shown);
    newest_ = *free;
    ++serial_;
    urgency_ = urgency;
    since_newest_.lap_ms();
    files_.clear();
}

const std::shared_future<Parcel>& PictureSender::file(Codec codec) {
    std::shared_future<Parcel>& job = files_[codec];
    if (job.valid()) return job;
    return job = workers_.start([codec, picture = newest_, quality = jpeg_quality_]() -> Parcel {
        if (codec == Codec::png) return {Parcel::Kind::png, shared(io::encode_png(picture->exact()))};
        return {Parcel::Kind::jpeg, shared(io::encode_jpeg(picture->opaque(), quality))};
    });
}

std::shared_future<Parcel> PictureSender::exact_picture() {
    if (!newest_) fail("there is no picture to save yet");
    return file(Codec::png);
}

std::shared_future<Parcel> PictureSender::video_frame(Viewer& viewer, const Room& room) {
    if (!viewer.stream) viewer.stream = std::make_shared<Stream>();
    const VideoEncoder::Budget budget{
        (room.is_downloading ? video_share_beside_download : video_share) * room.bytes_per_ms,
        std::clamp(viewer.since_frame.lap_ms(), period_ms_, longest_frame_ms),
        !room.is_local() && (urgency_ == Urgency::answer || viewer.serial == 0)};
    const std::shared_future<Parcel> before =
        viewer.jobs.empty() ? std::shared_future<Parcel>() : viewer.jobs.back().result;
    return workers_.start([stream = viewer.stream, picture = newest_, budget, before]() -> Parcel {
        const std::uint8_t* const planes = picture->yuv();
        // If that was lost, so is this.
        if (before.valid()) std::ignore = before.get();
        const Stopwatch clock;
        VideoEncoder::Frame frame = stream->encoder.encode(planes, picture->extent(), budget);
        if (!frame.is_key) stream->encoding_ms = clock.elapsed_ms();
        return {frame.is_key ? Parcel::Kind::key_frame : Parcel::Kind::later_frame, shared(std::move(frame.bytes)),
                picture->extent()};
    });
}

bool PictureSender::may_stream(ClientId id, const Viewer& viewer) const {
    const auto comes_first = [&](const auto& each) {
        const Viewer& other = each.second;
        return other.stream && std::pair(!other.access.steers, each.first) < std::pair(!viewer.access.steers, id);
    };
    return viewer.decodes_video == true && VideoEncoder::takes(newest_->extent()) &&
           std::ranges::count_if(viewers_, comes_first) < most_video_streams;
}

void PictureSender::start(ClientId id, Viewer& viewer, bool is_still) {
    const Room room = transport_.room(id);
    const Extent extent = newest_->extent();
    Codec codec = viewer.choice.choose({extent, extent == page_size_, may_stream(id, viewer), period_ms_}, room,
                                       clock_.elapsed_ms());
    const bool has_exact = is_still && !viewer.access.is_paced && is_finished(files_[Codec::png]);
    if (has_exact || std::max(extent.width, extent.height) > longest_jpeg_side) codec = Codec::png;
    if (codec != Codec::video) viewer.stream.reset();
    viewer.jobs.push_back({codec, codec == Codec::video ? video_frame(viewer, room) : file(codec)});
    viewer.serial = serial_;
    viewer.is_exact = codec == Codec::png;
}

void PictureSender::send_finished(ClientId id, Viewer& viewer) {
    while (!viewer.jobs.empty() && is_finished(viewer.jobs.front().result)) {
        const Job job = std::move(viewer.jobs.front());
        viewer.jobs.pop_front();
        try {
            const Parcel& parcel = job.result.get();
            if (job.codec != Codec::video)
                viewer.choice.note_file(parcel.bytes->size(), transport_.room(id), clock_.elapsed_ms());
            if (viewer.stream) viewer.choice.note_video(viewer.stream->encoding_ms);
            transport_.send(id, parcel);
            error_.clear();
        } catch (const std::exception& failure) {
            error_ = failure.what();
            viewer.stream.reset();
        }
    }
}

void PictureSender::follow_up(ClientId id, Viewer& viewer) {
    if (viewer.is_exact || !viewer.jobs.empty() || transport_.room(id).pictures <= 0 || !is_finished(file(Codec::png)))
        return;
    viewer.is_exact = true;
    try {
        Parcel parcel = file(Codec::png).get();
        parcel.is_follow_up = true;
        transport_.send(id, std::move(parcel));
    } catch (const std::exception& failure) {
        error_ = failure.what();
    }
}

void PictureSender::update(bool is_still) {
    if (!newest_) return;
    const bool is_held = urgency_ == Urgency::stale && since_newest_.elapsed_ms() < period_ms_;
    for (auto& [id, viewer] : viewers_) {
        send_finished(id, viewer);
        if (viewer.serial != serial_ && !is_held && is_ready(id, viewer)) start(id, viewer, is_still);
        // Another viewer may have had the same file.
        send_finished(id, viewer);
        if (is_still && viewer.serial == serial_) follow_up(id, viewer);
    }
}

}  // namespace easel::web
