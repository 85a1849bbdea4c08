#include "web/video_encoder.h"

#include <vpx/vp8cx.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "core/fail.h"
#include "core/parallel.h"

namespace easel::web {
namespace {

/// With a finer one, a picture that does not change goes on taking megabits.
constexpr unsigned finest_quantizer = 8;
constexpr unsigned quick_quantizer = 50;
constexpr int coarsest_quantizer = 63;
/// More would take longer to encode and decode than it is worth, as an exact picture follows a pause.
constexpr double most_bits_per_pixel = 0.2;
constexpr double least_capped_bits_per_frame = 1e5;

void check_vpx(vpx_codec_err_t status) {
    if (status != VPX_CODEC_OK) fail("cannot encode video: {}", vpx_codec_err_to_string(status));
}

/// A thread is worth starting for a few rows of blocks.
unsigned threads_for(Extent extent) { return std::clamp(std::min(loop_threads() / 2, extent.height / 128), 1, 8); }

}  // namespace

VideoEncoder::~VideoEncoder() { close(); }

bool VideoEncoder::takes(Extent extent) {
    return std::min(extent.width, extent.height) >= 64 && std::max(extent.width, extent.height) <= 8192 &&
           extent.count() <= std::size_t{8192} * 4352;
}

void VideoEncoder::close() {
    if (std::exchange(extent_, {0, 0}).count() > 0) vpx_codec_destroy(&codec_);
}

void VideoEncoder::open(Extent extent, unsigned kilobits) {
    close();
    check_vpx(vpx_codec_enc_config_default(vpx_codec_vp9_cx(), &config_, 0));
    config_.g_w = extent.width;
    config_.g_h = extent.height;
    config_.g_timebase = {1, 1000000};
    config_.g_threads = threads_for(extent);
    config_.g_lag_in_frames = 0;
    // TCP loses nothing, so only the first frame need stand alone.
    config_.kf_mode = VPX_KF_DISABLED;
    config_.rc_end_usage = VPX_CBR;
    config_.rc_target_bitrate = kilobits;
    config_.rc_max_quantizer = coarsest_quantizer;
    config_.rc_dropframe_thresh = 0;
    // In milliseconds. With less, the rate control swings between huge frames and empty ones.
    config_.rc_buf_sz = 1000;
    config_.rc_buf_initial_sz = 500;
    config_.rc_buf_optimal_sz = 600;
    config_.rc_undershoot_pct = config_.rc_overshoot_pct = 50;
    check_vpx(vpx_codec_enc_init(&codec_, vpx_codec_vp9_cx(), &config_, 0));
    extent_ = extent;
    frames_for_change_ = 0;

    check_vpx(vpx_codec_control(&codec_, VP8E_SET_CPUUSED, 9));
    // Cyclic refresh sharpens a few blocks in each frame, and not all of them in one.
    check_vpx(vpx_codec_control(&codec_, VP9E_SET_AQ_MODE, 3));
    check_vpx(vpx_codec_control(&codec_, VP9E_SET_ROW_MT, 1));
    check_vpx(vpx_codec_control(&codec_, VP9E_SET_TILE_COLUMNS, static_cast<int>(std::bit_width(config_.g_threads))));
    check_vpx(vpx_codec_control(&codec_, VP8E_SET_MAX_INTRA_BITRATE_PCT, 300));
    check_vpx(vpx_codec_control(&codec_, VP9E_SET_MAX_INTER_BITRATE_PCT, 200));
    check_vpx(vpx_codec_control(&codec_, VP9E_SET_COLOR_SPACE, VPX_CS_BT_601));
    vpx_scaling_mode_t half{VP8E_ONETWO, VP8E_ONETWO};
    if (is_halved_) check_vpx(vpx_codec_control(&codec_, VP8E_SET_SCALEMODE, &half));
}

VideoEncoder::Frame VideoEncoder::encode(const std::uint8_t* planes, Extent extent, Budget budget) {
    const double most_bits =
        std::max(least_capped_bits_per_frame, most_bits_per_pixel * static_cast<double>(extent.count()));
    const auto kilobits = static_cast<unsigned>(std::clamp(8 * budget.bytes_per_ms, 1.0, most_bits / budget.period_ms));
    if (extent != extent_) open(extent, kilobits);
    config_.rc_target_bitrate = kilobits;
    config_.rc_min_quantizer = budget.is_urgent ? quick_quantizer : finest_quantizer;
    check_vpx(vpx_codec_enc_config_set(&codec_, &config_));

    const YuvLayout layout{extent};
    auto* const first = const_cast<std::uint8_t*>(planes);
    vpx_image_t image;
    vpx_img_wrap(&image, VPX_IMG_FMT_I420, extent.width, extent.height, 1, first);
    // It assumes even sides.
    image.planes[VPX_PLANE_U] = first + layout.u_offset();
    image.planes[VPX_PLANE_V] = first + layout.v_offset();
    image.stride[VPX_PLANE_Y] = extent.width;
    image.stride[VPX_PLANE_U] = image.stride[VPX_PLANE_V] = layout.chroma_width();
    const auto duration_us = static_cast<std::int64_t>(1000 * budget.period_ms);
    check_vpx(vpx_codec_encode(&codec_, &image, clock_us_, duration_us, 0, VPX_DL_REALTIME));
    clock_us_ += duration_us;

    Frame frame;
    vpx_codec_iter_t place = nullptr;
    while (const vpx_codec_cx_pkt_t* packet = vpx_codec_get_cx_data(&codec_, &place)) {
        if (packet->kind != VPX_CODEC_CX_FRAME_PKT) continue;
        frame.bytes.append(static_cast<const char*>(packet->data.frame.buf), packet->data.frame.sz);
        frame.is_key = (packet->data.frame.flags & VPX_FRAME_IS_KEY) != 0;
    }
    if (frame.bytes.empty()) fail("cannot encode video: a picture gave no frame");
    choose_size(frame, budget);
    return frame;
}

void VideoEncoder::choose_size(const Frame& frame, Budget budget) {
    int quantizer = 0;
    check_vpx(vpx_codec_control(&codec_, VP8E_GET_LAST_QUANTIZER_64, &quantizer));
    const double link_ms = static_cast<double>(frame.bytes.size()) / budget.bytes_per_ms;
    const bool is_too_large = quantizer >= coarsest_quantizer - 3 && link_ms > 1000.0 / 30;
    // Twice the size has about four times the bytes, as has a quantizer that is this much finer.
    const bool has_room = quantizer < coarsest_quantizer - 24 || link_ms < 1000.0 / 30 / 6;
    const bool asks_for_change = is_halved_ ? has_room : is_too_large && takes({extent_.width / 2, extent_.height / 2});
    frames_for_change_ = asks_for_change ? frames_for_change_ + 1 : 0;
    if (frames_for_change_ < (is_halved_ ? 90 : 10)) return;
    is_halved_ = !is_halved_;
    close();
}

}  // namespace easel::web
