#include "io/orientation.h"

#include <libexif/exif-data.h>

#include <array>
#include <cstring>

#include "easel/detail/handle.h"

namespace easel::io {

std::optional<Orientation> orientation_of_tag(unsigned tag) {
    constexpr std::array<Orientation, 8> by_tag{{
        {false, false, false},
        {false, true, false},
        {false, true, true},
        {false, false, true},
        {true, false, false},
        {true, true, false},
        {true, true, true},
        {true, false, true},
    }};
    if (tag < 1 || tag > by_tag.size()) return std::nullopt;
    return by_tag[tag - 1];
}

std::optional<Orientation> exif_orientation(std::string_view exif) {
    constexpr std::string_view prefix("Exif\0\0", 6);
    const std::string block = std::string(exif.starts_with(prefix) ? "" : prefix).append(exif);
    const detail::Handle<ExifData*, exif_data_unref> data(
        exif_data_new_from_data(reinterpret_cast<const unsigned char*>(block.data()), block.size()));
    if (!data) throw std::bad_alloc();
    const ExifEntry* entry = exif_content_get_entry(data.get()->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return std::nullopt;
    return orientation_of_tag(exif_get_short(entry->data, exif_data_get_byte_order(data.get())));
}

Layout stored_layout(const Input& input, const Shape& shape, Format format) {
    return Input{.name = input.name, .options = {.limit_bytes = input.options.limit_bytes}}.layout_of(shape, format);
}

HostArray upright(const Input& input, HostArray stored, std::optional<Orientation> orientation) {
    const Orientation turn = orientation.value_or(Orientation{});
    std::size_t width = stored.extent().width;
    std::size_t height = stored.extent().height;
    if (turn.swap_axes) std::swap(width, height);
    const std::size_t depth = stored.extent().depth;
    const Layout layout =
        input.layout_of(depth > 1 ? Shape{depth, height, width} : Shape{height, width}, stored.format());
    if (turn == Orientation{}) {
        stored.reshape(layout);
        return stored;
    }
    HostArray image(layout);
    const std::size_t pixel_bytes = layout.format.element_bytes();
    const std::byte* from = stored.bytes().data();
    for (std::size_t row = 0; row < depth * stored.extent().height; ++row) {
        const std::size_t z = row / stored.extent().height;
        const std::size_t stored_y = row % stored.extent().height;
        for (int stored_x = 0; stored_x < stored.extent().width; ++stored_x, from += pixel_bytes) {
            std::size_t x = turn.swap_axes ? stored_y : stored_x;
            std::size_t y = turn.swap_axes ? stored_x : stored_y;
            if (turn.mirror_x) x = width - 1 - x;
            if (turn.mirror_y) y = height - 1 - y;
            std::memcpy(&image.bytes()[((z * height + y) * width + x) * pixel_bytes], from, pixel_bytes);
        }
    }
    return image;
}

}  // namespace easel::io
