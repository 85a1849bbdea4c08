#include "web/encoder.h"

#include <algorithm>
#include <utility>

#include "io/encode.h"
#include "present/host_points.h"

namespace easel::web {
namespace {

constexpr int longest_jpeg_side = 65500;

/// A thread paints about this many pixels in the time that it has for one picture.
constexpr double most_work_per_thread = 3e6;

/// JPEG has no alpha, so this blends with the colour that the page has behind the picture.
void put_over_backdrop(std::span<std::uint8_t> pixels) {
    for (std::size_t at = 0; at < pixels.size(); at += 4) {
        const int alpha = pixels[at + 3];
        for (std::size_t c = 0; c < 3; ++c)
            pixels[at + c] = (pixels[at + c] * alpha + (backdrop_color >> (8 * c) & 255U) * (255 - alpha) + 127) / 255;
    }
}

}  // namespace

Encoder::Encoder(int quality, std::function<void(std::string)> publish, std::function<void()> notify)
    : quality_(quality),
      publish_(std::move(publish)),
      notify_(std::move(notify)),
      // With two, a slow PNG never holds up the next JPEG.
      workers_(std::clamp(std::thread::hardware_concurrency() / 2, 2U, 6U)) {
    for (Worker& worker : workers_) worker.thread = std::thread(&Encoder::work, this, std::ref(worker));
}

Encoder::~Encoder() {
    {
        const std::lock_guard lock(mutex_);
        stopping_ = true;
    }
    started_.notify_all();
    for (Worker& worker : workers_) worker.thread.join();
}

bool Encoder::has_room() const {
    const std::lock_guard lock(mutex_);
    return std::ranges::count(workers_, 0U, &Worker::job) > 0;
}

bool Encoder::can_paint(const Geometry& geometry) const {
    return present::points_work(geometry) <= most_work_per_thread * static_cast<double>(workers_.size());
}

std::string Encoder::error() const {
    const std::lock_guard lock(mutex_);
    return error_;
}

void Encoder::start(Worker& worker, bool lossless) {
    worker.lossless = lossless;
    worker.job = ++last_started_;
    blurred_ = lossless ? nullptr : &worker;
    started_.notify_all();
}

void Encoder::submit(const Picture& picture) {
    std::unique_lock lock(mutex_);
    const auto idle = std::ranges::find(workers_, 0U, &Worker::job);
    if (idle == workers_.end()) return;
    blurred_ = nullptr;
    lock.unlock();
    idle->download.start(picture);
    idle->points.start(picture);
    idle->has_alpha = picture.display.alpha;
    lock.lock();
    start(*idle, std::max(picture.layout.extent.width, picture.layout.extent.height) > longest_jpeg_side);
}

void Encoder::sharpen() {
    const std::lock_guard lock(mutex_);
    if (blurred_ != nullptr && blurred_->job == 0) start(*blurred_, true);
}

ArrayView Encoder::Worker::finished_pixels() {
    const ArrayView pixels = download.wait();
    const Geometry geometry = points.wait();
    const bool needs_backdrop = has_alpha && !lossless;
    if (geometry.shapes.empty() && !needs_backdrop) return pixels;
    const auto* first = reinterpret_cast<const std::uint8_t*>(pixels.bytes.data());
    painted.assign(first, first + pixels.bytes.size());
    present::paint_points(geometry, painted, pixels.layout.extent);
    if (needs_backdrop) put_over_backdrop(painted);
    return {painted.data(), pixels.layout};
}

void Encoder::work(Worker& worker) {
    std::unique_lock lock(mutex_);
    while (true) {
        started_.wait(lock, [&] { return stopping_ || worker.job != 0; });
        if (stopping_) return;
        lock.unlock();
        std::string file;
        std::string error;
        try {
            const ArrayView pixels = worker.finished_pixels();
            file = worker.lossless ? io::encode_png(pixels) : io::encode_jpeg(pixels, quality_);
        } catch (const std::exception& failure) {
            error = failure.what();
        }
        lock.lock();
        if (const std::uint64_t job = std::exchange(worker.job, 0); job > last_finished_) {
            last_finished_ = job;
            error_ = std::move(error);
            if (error_.empty()) publish_(std::move(file));
        }
        notify_();
    }
}

}  // namespace easel::web
