#include "io/channels.h"

#include <cstring>

namespace easel::io {

Encoding encoding_of(Format stored, const std::optional<Format>& wanted) {
    if (!wanted || wanted->encoding == Encoding::plain) return Encoding::plain;
    if (stored.scalar != Scalar::u8 && stored.scalar != Scalar::u16) return Encoding::plain;
    const bool same = stored.scalar == wanted->scalar && stored.channels == wanted->channels;
    return same ? wanted->encoding : Encoding::normalized;
}

HostArray as_picture(HostArray samples) {
    Layout layout = samples.layout();
    const Format format = picture_format(layout.format.scalar);
    layout.format.encoding = format.encoding;
    samples.reshape(layout);
    if (layout.format.channels == 4) return samples;
    HostArray picture = samples.converted(format);
    if (layout.format.channels != 2) return picture;
    const std::size_t size = size_bytes(format.scalar);
    for (std::size_t at = 0; at < picture.bytes().size(); at += format.element_bytes()) {
        std::byte* const pixel = &picture.bytes()[at];
        std::memcpy(pixel + 3 * size, pixel + size, size);
        std::memcpy(pixel + 2 * size, pixel, size);
        std::memcpy(pixel + size, pixel, size);
    }
    return picture;
}

}  // namespace easel::io
