#include <webp/demux.h>

#include <cstring>

#include "easel/detail/handle.h"
#include "io/decode.h"
#include "io/orientation.h"

namespace easel::io {
namespace {

std::optional<Orientation> orientation_of(const WebPDemuxer* file) {
    WebPChunkIterator exif{};
    if (WebPDemuxGetChunk(file, "EXIF", 1, &exif) == 0) return std::nullopt;
    const std::string_view block(reinterpret_cast<const char*>(exif.chunk.bytes), exif.chunk.size);
    WebPDemuxReleaseChunkIterator(&exif);
    return exif_orientation(block);
}

}  // namespace

bool is_webp(std::string_view bytes) {
    return bytes.size() >= 12 && bytes.starts_with("RIFF") && bytes.substr(8, 4) == "WEBP";
}

HostArray decode_webp(Input& input) {
    input.require_bytes(8 + input.number_at(4, 4), "WebP");
    const WebPData data{reinterpret_cast<const std::uint8_t*>(input.bytes.data()), input.bytes.size()};
    WebPBitstreamFeatures features{};
    if (WebPGetFeatures(data.bytes, data.size, &features) != VP8_STATUS_OK) {
        input.refuse("it is a damaged WebP: its header cannot be read");
    }
    const Layout layout = stored_layout(
        input, {static_cast<std::uint64_t>(features.height), static_cast<std::uint64_t>(features.width)}, rgba8);

    // The decoder of animations takes a still picture for one frame, and gives straight RGBA by default.
    const detail::Handle<WebPAnimDecoder*, WebPAnimDecoderDelete> decoder(WebPAnimDecoderNew(&data, nullptr));
    WebPAnimInfo info{};
    std::uint8_t* pixels = nullptr;
    int end_ms = 0;
    if (!decoder || WebPAnimDecoderGetInfo(decoder.get(), &info) == 0 ||
        std::cmp_not_equal(info.canvas_width, features.width) ||
        std::cmp_not_equal(info.canvas_height, features.height) ||
        WebPAnimDecoderGetNext(decoder.get(), &pixels, &end_ms) == 0) {
        input.refuse("it is a damaged WebP: its pixels cannot be decoded");
    }
    if (info.frame_count > 1) input.note("only the first of its {} frames is read", info.frame_count);
    HostArray image(layout);
    std::memcpy(image.bytes().data(), pixels, image.bytes().size());
    return upright(input, std::move(image), orientation_of(WebPAnimDecoderGetDemuxer(decoder.get())));
}

}  // namespace easel::io
