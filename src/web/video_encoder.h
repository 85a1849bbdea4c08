#pragma once

#include <vpx/vpx_encoder.h>

#include <string>

#include "core/yuv.h"

namespace easel::web {

/// One viewer's VP9 stream, in which each picture gives one frame at once. One thread at a time may use it.
class VideoEncoder {
public:
    struct Budget {
        double bytes_per_ms = 0;
        double period_ms = 0;  ///< From one picture to the next.
        /// It may be all new, and is waited for. So it is made coarse, and the next few sharpen it.
        bool is_urgent = false;
    };
    struct Frame {
        std::string bytes;
        bool is_key = false;  ///< It needs none before it.
    };

    VideoEncoder() = default;
    VideoEncoder(const VideoEncoder&) = delete;
    VideoEncoder& operator=(const VideoEncoder&) = delete;
    ~VideoEncoder();

    /// Whether browsers can be counted on to decode that size.
    [[nodiscard]] static bool takes(Extent extent);

    /// A new size starts the stream again. If the coarsest frames are too large for 30 a second, they are made at
    /// half the size. Blocks, and throws Error.
    [[nodiscard]] Frame encode(const std::uint8_t* planes, Extent extent, Budget budget);

private:
    void open(Extent extent, unsigned kilobits);
    void close();
    void choose_size(const Frame& frame, Budget budget);

    vpx_codec_ctx_t codec_{};
    vpx_codec_enc_cfg_t config_{.g_bit_depth = VPX_BITS_8};
    Extent extent_{0, 0};  ///< Empty while there is no stream.
    std::int64_t clock_us_ = 0;
    bool is_halved_ = false;
    int frames_for_change_ = 0;  ///< In a row, that would suit the other size.
};

}  // namespace easel::web
