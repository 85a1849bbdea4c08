#include "engine/video_feed.h"

#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <cstring>
#include <map>
#include <mutex>
#include <thread>

#include "core/numbers.h"
#include "io/video_reader.h"

namespace easel::engine {
namespace {

constexpr std::size_t budget_bytes = std::size_t{512} << 20U;
/// Enough to cover the start of a new decoder, at the end of the loop.
constexpr std::int64_t most_frames_ahead = 32;

/// Converts RGBA by looking up what a general conversion made of each possible value, which is many times faster.
class ConversionTable {
public:
    ConversionTable(Format from, const std::function<void(HostArray&)>& convert)
        : table_({{1 << (8 * size_bytes(from.scalar)), 1}, 2, from}) {
        const std::size_t channel_bytes = size_bytes(from.scalar);
        for (std::size_t i = 0; i < table_.extent().count() * 4; ++i)
            store_scalar(&table_.bytes()[i * channel_bytes], from.scalar, static_cast<double>(i >> 2U));
        convert(table_);
    }

    [[nodiscard]] Format format() const { return table_.format(); }

    void apply(const HostArray& from, HostArray& to) const {
        if (from.format() == format()) {
            std::ranges::copy(from.bytes(), to.bytes().begin());
        } else if (from.format() == rgba8) {
            apply_from<std::uint8_t>(from, to);
        } else {
            apply_from<std::uint16_t>(from, to);
        }
    }

private:
    template <class From>
    void apply_from(const HostArray& from, HostArray& to) const {
        switch (size_bytes(format().scalar)) {
            case 1: return look_up<From, std::uint8_t>(from, to);
            case 2: return look_up<From, std::uint16_t>(from, to);
            case 4: return look_up<From, std::uint32_t>(from, to);
            default: return look_up<From, std::uint64_t>(from, to);
        }
    }

    template <class From, class To>
    void look_up(const HostArray& from, HostArray& to) const {
        const auto* in = reinterpret_cast<const From*>(from.bytes().data());
        const auto* table = reinterpret_cast<const To*>(table_.bytes().data());
        auto* out = reinterpret_cast<To*>(to.bytes().data());
        const int channels = format().channels;
        const int red = format().encoding == Encoding::normalized_bgr ? 2 : 0;
        for (const From* const end = in + 4 * from.extent().count(); in != end; in += 4, out += channels) {
            out[0] = table[in[red] * channels];
            if (channels > 1) out[1] = table[in[1] * channels + 1];
            if (channels > 2) out[2] = table[in[2 - red] * channels + 2];
            if (channels > 3) out[3] = table[in[3] * channels + 3];
        }
    }

    HostArray table_;
};

class VideoFeed final : public Feed {
public:
    VideoFeed(const io::VideoIndex& video, const std::function<void(HostArray&)>& convert)
        : table_(video.layout.format, convert),
          layout_{video.layout.extent, 2, table_.format()},
          fps_(video.fps),
          count_(video.count) {
        const auto room = static_cast<std::int64_t>(std::max<std::size_t>(2, budget_bytes / layout_.size_bytes()));
        keeps_all_ = count_ <= room;
        span_ = std::min({room, count_, most_frames_ahead});
        thread_ = std::jthread([this, video](const std::stop_token& stop) { decode(io::VideoReader(video), stop); });
    }

    Frame at(double time) override {
        // A time of k / fps must give frame k, whichever way the division was rounded.
        const double position = std::floor(time * fps_ + 1e-6);
        const std::int64_t index =
            std::isfinite(position) ? wrapped(static_cast<std::int64_t>(std::fmod(position, count_))) : 0;
        std::unique_lock lock(mutex_);
        const std::int64_t step_back = wrapped(last_ - index);
        if (step_back > count_ / 2 || step_back >= span_) {
            first_ = index;
        } else if (!is_wanted(index)) {
            // Decoding only goes forwards, so going backwards takes a run of frames from each seek.
            first_ = std::max<std::int64_t>(0, index - span_ + 1);
        }
        last_ = index;
        changed_.notify_all();
        changed_.wait(lock, [&] { return ready_.contains(index); });
        const Decoded& decoded = ready_.at(index);
        if (decoded.failure) std::rethrow_exception(decoded.failure);
        return {index, decoded.contents};
    }

private:
    struct Decoded {
        std::shared_ptr<HostArray> contents;
        std::exception_ptr failure;
    };

    [[nodiscard]] std::int64_t wrapped(std::int64_t index) const { return (index % count_ + count_) % count_; }
    [[nodiscard]] bool is_wanted(std::int64_t index) const { return wrapped(index - first_) < span_; }

    [[nodiscard]] std::optional<std::int64_t> first_missing() const {
        for (std::int64_t ahead = 0; ahead < span_; ++ahead) {
            if (!ready_.contains(wrapped(first_ + ahead))) return wrapped(first_ + ahead);
        }
        return std::nullopt;
    }

    /// Forgets frames that are no longer wanted, until one turns up whose memory can be used again.
    std::shared_ptr<HostArray> recycle() {
        for (auto entry = ready_.begin(); !keeps_all_ && entry != ready_.end();) {
            if (is_wanted(entry->first)) {
                ++entry;
                continue;
            }
            std::shared_ptr<HostArray> contents = std::move(entry->second.contents);
            entry = ready_.erase(entry);
            if (contents.use_count() != 1) continue;
            std::atomic_thread_fence(std::memory_order_acquire);
            return contents;
        }
        return nullptr;
    }

    void decode(io::VideoReader reader, const std::stop_token& stop) {
        std::unique_lock lock(mutex_);
        while (changed_.wait(lock, stop, [&] { return first_missing().has_value(); }) && !stop.stop_requested()) {
            const std::int64_t index = *first_missing();
            Decoded decoded{recycle()};
            lock.unlock();
            try {
                const HostArray& pixels = reader.read(index, stop);
                if (!decoded.contents) decoded.contents = std::make_shared<HostArray>(layout_);
                table_.apply(pixels, *decoded.contents);
            } catch (...) {
                decoded.failure = std::current_exception();
            }
            lock.lock();
            ready_[index] = std::move(decoded);
            changed_.notify_all();
        }
    }

    ConversionTable table_;
    Layout layout_;
    double fps_;
    std::int64_t count_;
    bool keeps_all_ = false;

    std::mutex mutex_;
    std::condition_variable_any changed_;
    /// The decoder works on the `span_` frames from `first_`, round the loop.
    std::int64_t first_ = 0;
    std::int64_t span_ = 0;
    std::int64_t last_ = 0;
    std::map<std::int64_t, Decoded> ready_;
    std::jthread thread_;
};

}  // namespace

std::shared_ptr<Feed> make_video_feed(const io::VideoIndex& video, const std::function<void(HostArray&)>& convert) {
    return std::make_shared<VideoFeed>(video, convert);
}

}  // namespace easel::engine
