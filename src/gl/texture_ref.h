#pragma once

#include "easel/format.h"

namespace easel::gl {

/// GL's sized format for `format`. Throws Error if it has none.
[[nodiscard]] unsigned internal_format(Format format);
/// Whether shaders see the format as integers, and so cannot filter it.
[[nodiscard]] constexpr bool holds_integers(Format format) {
    return format.encoding == Encoding::plain && !is_float(format.scalar);
}

/// Level 0 of a texture that something else owns. Transfers are of packed elements in `layout`, whatever the
/// context's pixel-store settings and pixel buffers, which they leave as they were.
struct TextureRef {
    unsigned name = 0;
    unsigned target = 0;
    Layout layout;
    /// Its internal format is sRGB. Transfers move the stored bytes all the same.
    bool srgb = false;

    /// Asks GL. Throws Error unless `name` is a 1D, 2D or 3D colour texture with storage, in a format that Format has.
    [[nodiscard]] static TextureRef describe(unsigned name);

    void clear() const;
    void upload(const void* source) const;
    /// Blocks.
    void read_back(void* destination) const;

    friend bool operator==(const TextureRef&, const TextureRef&) = default;
};

}  // namespace easel::gl
