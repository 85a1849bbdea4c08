#include "web/encoder.h"

#include <algorithm>
#include <utility>

#include "io/encode.h"

namespace easel::web {
namespace {

constexpr int longest_jpeg_side = 65500;

/// JPEG has no alpha, so this blends with the colour that the page has behind the picture.
ArrayView over_backdrop(ArrayView picture, std::vector<std::uint8_t>& out) {
    const auto* in = reinterpret_cast<const std::uint8_t*>(picture.bytes.data());
    out.resize(picture.bytes.size());
    for (std::size_t at = 0; at < out.size(); at += 4) {
        const int alpha = in[at + 3];
        for (std::size_t c = 0; c < 3; ++c)
            out[at + c] = (in[at + c] * alpha + (backdrop_color >> (8 * c) & 255U) * (255 - alpha) + 127) / 255;
    }
    return {out.data(), picture.layout};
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
    idle->has_alpha = picture.display.alpha;
    lock.lock();
    start(*idle, std::max(picture.layout.extent.width, picture.layout.extent.height) > longest_jpeg_side);
}

void Encoder::sharpen() {
    const std::lock_guard lock(mutex_);
    if (blurred_ != nullptr && blurred_->job == 0) start(*blurred_, true);
}

void Encoder::work(Worker& worker) {
    std::vector<std::uint8_t> blended;
    std::unique_lock lock(mutex_);
    while (true) {
        started_.wait(lock, [&] { return stopping_ || worker.job != 0; });
        if (stopping_) return;
        lock.unlock();
        std::string file;
        std::string error;
        try {
            const ArrayView pixels = worker.download.wait();
            file = worker.lossless
                       ? io::encode_png(pixels)
                       : io::encode_jpeg(worker.has_alpha ? over_backdrop(pixels, blended) : pixels, quality_);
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
