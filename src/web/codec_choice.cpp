#include "web/codec_choice.h"

#include <algorithm>
#include <utility>

namespace easel::web {
namespace {

constexpr std::size_t tiny_grid_pixels = std::size_t{128} * 128;
constexpr std::size_t small_grid_pixels = std::size_t{512} * 512;
constexpr double least_files_per_second = 30;
constexpr double patience_ms = 1000;
/// Each try makes the picture stutter, so each rest is four times the last.
constexpr double first_rest_ms = 60000;

}  // namespace

Codec CodecChoice::choose(const Situation& situation, const Room& room, double now_ms) {
    if (std::exchange(picture_, situation.picture) != situation.picture) {
        encoding_ms_ = files_rest_until_ms_ = rest_ms_ = 0;
        too_large_since_ms_ = INFINITY;
    }
    const Codec lossy = situation.may_be_video && mode != PictureMode::jpeg ? Codec::video : Codec::jpeg;
    if (mode != PictureMode::automatic) return mode == PictureMode::lossless ? Codec::png : lossy;

    const bool link_carries_files = now_ms >= files_rest_until_ms_;
    const std::size_t pixels = situation.picture.count();
    if (!situation.fits_page && pixels <= (link_carries_files ? small_grid_pixels : tiny_grid_pixels))
        return Codec::png;
    const bool is_short_of_cores = encoding_ms_ > 0.9 * situation.period_ms;
    return is_short_of_cores && link_carries_files && room.is_local() ? Codec::jpeg : lossy;
}

void CodecChoice::note_file(std::size_t bytes, const Room& room, double now_ms) {
    const bool is_too_large =
        room.is_at_limit && static_cast<double>(bytes) * least_files_per_second > 1000 * room.bytes_per_ms;
    too_large_since_ms_ = is_too_large ? std::min(too_large_since_ms_, now_ms) : INFINITY;
    if (now_ms < too_large_since_ms_ + patience_ms) return;
    rest_ms_ = std::max(first_rest_ms, 4 * rest_ms_);
    files_rest_until_ms_ = now_ms + rest_ms_;
    too_large_since_ms_ = INFINITY;
}

void CodecChoice::note_video(double encoding_ms) { encoding_ms_ += (encoding_ms - encoding_ms_) / 16; }

}  // namespace easel::web
