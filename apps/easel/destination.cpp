#include "destination.h"

namespace easel::app {

std::string counted(std::int64_t frames) { return fmt::format("{} frame{}", frames, frames == 1 ? "" : "s"); }

bool Destination::has_record() const {
    return output_.sequence || (output_.file_type && output_.file_type != io::FileType::npy);
}

void Destination::survey(const std::function<bool(const fs::path&, std::int64_t)>& is_finished) {
    if (output_.is_raw()) return;
    if (!output_.sequence) {
        is_finished(output_.path, no_frame);
        return;
    }
    std::error_code failure;
    const std::vector<std::int64_t> existing = output_.sequence->numbers(failure);
    if (failure) fail("cannot list {}: {}", shown_path(output_.sequence->folder / "."), failure.message());
    for (const std::int64_t number : existing) {
        if (number >= count_) break;
        if (number >= origin_number_ && number < first_number_) ++before_state_;
        if (number >= first_number_ && shard_.has(number) &&
            is_finished(output_.sequence->file(number), number * every_))
            finished_.insert(number);
    }
}

io::VideoOptions Destination::with_type(io::VideoOptions video) const {
    video.type = output_.video_type.value_or(video.type);
    return video;
}

std::vector<std::string> Destination::check(const Layout& layout, const io::VideoOptions& video) const {
    try {
        if (output_.file_type) io::check_fits(*output_.file_type, layout);
        if (output_.video_type) return io::check_video(with_type(video), layout.extent);
    } catch (const Error& error) {
        fail<UsageError>("{}: {}", output_.buffer.empty() ? "-o" : "--save", error.what());
    }
    if (!output_.is_raw()) return {};
    return {fmt::format("raw frames are {} RGBA, top row first", to_string(layout.extent))};
}

bool Destination::wants(std::int64_t frame) const { return next_wanted(frame) == frame; }

std::int64_t Destination::next_wanted(std::int64_t frame) const {
    std::int64_t number = std::max(first_number_, frames_saved(frame, every_));
    if (!output_.takes_every_frame()) number = std::max(number, count_ - 1);
    number += (shard_.index - number % shard_.count + shard_.count) % shard_.count;
    while (finished_.contains(number)) number += shard_.count;
    return number < count_ ? number * every_ : no_frame;
}

std::int64_t Destination::last_wanted() const {
    if (wanted() == 0) return -1;
    std::int64_t last = output_.takes_every_frame()
                            ? first_number_ + shard_.index + (share_from_first() - 1) * shard_.count
                            : count_ - 1;
    while (finished_.contains(last)) last -= shard_.count;
    return last * every_;
}

std::int64_t Destination::share_from_first() const {
    if (!output_.takes_every_frame()) return shard_.has(count_ - 1) ? 1 : 0;
    return (count_ - first_number_ - shard_.index + shard_.count - 1) / shard_.count;
}

void Destination::open(const io::VideoOptions& video, int raw_descriptor, int threads) {
    std::unique_ptr<record::Sink> sink;
    if (output_.file_type) {
        sink = record::make_file_sink(output_);
    } else if (output_.video_type) {
        sink = record::make_video_sink(output_.path, with_type(video));
    } else {
        sink = record::make_raw_sink(raw_descriptor);
    }
    pipeline_ = std::make_unique<record::Pipeline>(std::move(sink), threads);
}

std::string Destination::kept_text(const record::Pipeline::Status& status) const {
    const std::int64_t kept = status.written + finished();
    if (!output_.takes_every_frame() || kept == 0 || status.kept_in.empty()) return "";
    return fmt::format("\n{} of {} went to {}{}", kept, counted(share()), status.kept_in,
                       output_.sequence ? "; --resume renders the rest" : "");
}

}  // namespace easel::app
