// What a video encoder takes: planes of Y, U and V, with one U and V for each 2×2 pixels. They are BT.601's, with Y
// from 16 to 235, as Firefox draws every frame as if it had that range. Host code and CUDA compile the same function.
#pragma once

#include "core/display.h"

namespace easel {

/// The planes lie one after another, with no gaps between their rows.
struct YuvLayout {
    Extent extent;

    [[nodiscard]] EASEL_HOST_DEVICE constexpr int chroma_width() const { return (extent.width + 1) / 2; }
    [[nodiscard]] EASEL_HOST_DEVICE constexpr int chroma_height() const { return (extent.height + 1) / 2; }
    [[nodiscard]] EASEL_HOST_DEVICE constexpr std::size_t u_offset() const {
        return static_cast<std::size_t>(extent.width) * extent.height;
    }
    [[nodiscard]] EASEL_HOST_DEVICE constexpr std::size_t v_offset() const { return u_offset() + chroma_bytes(); }
    [[nodiscard]] EASEL_HOST_DEVICE constexpr std::size_t size_bytes() const { return v_offset() + chroma_bytes(); }

private:
    [[nodiscard]] EASEL_HOST_DEVICE constexpr std::size_t chroma_bytes() const {
        return static_cast<std::size_t>(chroma_width()) * chroma_height();
    }
};

/// Converts the pixels that share the U and V at (`column`, `row`). An odd picture's last ones count twice.
EASEL_HOST_DEVICE inline void convert_block_to_yuv(const std::uint32_t* rgba, YuvLayout layout, int column, int row,
                                                   std::uint8_t* out) {
    int reds = 0;
    int greens = 0;
    int blues = 0;
    for (int corner = 0; corner < 4; ++corner) {
        const int x = 2 * column + (2 * column + 1 < layout.extent.width ? corner % 2 : 0);
        const int y = 2 * row + (2 * row + 1 < layout.extent.height ? corner / 2 : 0);
        const std::size_t index = static_cast<std::size_t>(y) * layout.extent.width + x;
        const std::uint32_t color = over_backdrop(rgba[index]);
        const int red = static_cast<int>(color & 255U);
        const int green = static_cast<int>(color >> 8U & 255U);
        const int blue = static_cast<int>(color >> 16U & 255U);
        out[index] = (16829 * red + 33039 * green + 6416 * blue + (33 << 15)) >> 16;
        reds += red;
        greens += green;
        blues += blue;
    }
    // 128, and a half for rounding.
    constexpr int offset = 257 << 17;
    const std::size_t index = static_cast<std::size_t>(row) * layout.chroma_width() + column;
    out[layout.u_offset() + index] = (28784 * blues - 9714 * reds - 19070 * greens + offset) >> 18;
    out[layout.v_offset() + index] = (28784 * reds - 24103 * greens - 4681 * blues + offset) >> 18;
}

/// From packed RGBA8 in host memory, which is put over the backdrop.
void convert_to_yuv(const std::uint32_t* rgba, YuvLayout layout, std::uint8_t* out);

}  // namespace easel
