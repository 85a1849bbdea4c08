#include "core/display.h"

#include <algorithm>

namespace easel {

void convert_for_display(const void* data, const Layout& layout, const Display& display, std::uint32_t* out) {
    const auto width = static_cast<std::size_t>(layout.extent.width);
    const int height = layout.extent.height;
    const bool already_rgba8 = layout.format == rgba8 && display.keeps_colors();
    const std::uint32_t opaque = display.alpha ? 0 : 0xFF000000U;
#pragma omp parallel for if (!already_rgba8 && layout.extent.count() > 65536)
    for (int y = 0; y < height; ++y) {
        const std::size_t first = (display.flip ? height - 1 - y : y) * width;
        std::uint32_t* row = out + y * width;
        if (already_rgba8) {
            const std::uint32_t* from = static_cast<const std::uint32_t*>(data) + first;
            for (std::size_t x = 0; x < width; ++x) row[x] = from[x] | opaque;
        } else {
            for (std::size_t x = 0; x < width; ++x) row[x] = display_color(data, layout.format, first + x, display);
        }
    }
}

ValueRange finite_range(const void* data, const Layout& layout) {
    float low = INFINITY;
    float high = -INFINITY;
    const std::size_t count = layout.extent.count();
    const Format format = layout.format;
#pragma omp parallel for reduction(min : low) reduction(max : high) if (count > 65536)
    for (std::size_t i = 0; i < count; ++i) {
        for (int c = 0; c < std::min(format.channels, 3); ++c) {
            const float value = load_channel(data, format, i * format.channels + c);
            if (!std::isfinite(value)) continue;
            low = std::min(low, value);
            high = std::max(high, value);
        }
    }
    return {low, high};
}

ValueRange usable_range(ValueRange range) {
    if (range.low > range.high) return {};
    if (range.low == range.high) return {range.low, range.low + std::max(1.0f, std::abs(range.low))};
    return range;
}

}  // namespace easel
