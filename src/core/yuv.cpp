#include "core/yuv.h"

#include "core/parallel.h"

namespace easel {

void convert_to_yuv(const std::uint32_t* rgba, YuvLayout layout, std::uint8_t* out) {
    parallel_for(layout.chroma_height(), pixels_ms(layout.extent.count()), [=](std::size_t first, std::size_t end) {
        // The bytes that are written could alias a captured value, which would then be read again for each.
        const auto convert_row = [](const std::uint32_t* from, YuvLayout planes, int row, std::uint8_t* to) {
            for (int column = 0; column < planes.chroma_width(); ++column)
                convert_block_to_yuv(from, planes, column, row, to);
        };
        for (std::size_t row = first; row < end; ++row) convert_row(rgba, layout, static_cast<int>(row), out);
    });
}

}  // namespace easel
