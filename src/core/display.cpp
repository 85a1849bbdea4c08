#include "core/display.h"

#include <algorithm>
#include <mutex>

#include "core/numbers.h"
#include "core/parallel.h"

namespace easel {

void convert_for_display(const void* data, const Layout& layout, const Display& display, std::uint32_t* out) {
    const auto width = static_cast<std::size_t>(layout.extent.width);
    const int height = layout.extent.height;
    const bool already_rgba8 = layout.format == rgba8 && display.keeps_colors();
    const std::uint32_t opaque = display.alpha ? 0 : 0xFF000000U;
    const auto convert_rows = [=](std::size_t first_row, std::size_t end_row) {
        for (std::size_t y = first_row; y < end_row; ++y) {
            const std::size_t first = (display.flip ? height - 1 - y : y) * width;
            std::uint32_t* row = out + y * width;
            if (already_rgba8) {
                const std::uint32_t* from = static_cast<const std::uint32_t*>(data) + first;
                for (std::size_t x = 0; x < width; ++x) row[x] = from[x] | opaque;
            } else {
                for (std::size_t x = 0; x < width; ++x) row[x] = display_color(data, layout.format, first + x, display);
            }
        }
    };
    if (already_rgba8) return convert_rows(0, height);
    parallel_for(height, pixels_ms(layout.extent.count()), std::cref(convert_rows));
}

void resample_for_display(const void* data, const Layout& layout, const Display& display, const Resampling& to,
                          std::uint32_t* out, std::size_t out_width) {
    const auto resample_rows = [=](std::size_t first_row, std::size_t end_row) {
        for (std::size_t y = first_row; y < end_row; ++y) {
            for (int x = 0; x < to.size.width; ++x)
                out[y * out_width + x] = resampled_color(data, layout, display, to, x, static_cast<int>(y));
        }
    };
    parallel_for(to.size.height, pixels_ms(to.size.count()), std::cref(resample_rows));
}

ValueRange finite_range(const void* data, const Layout& layout, const Display& display) {
    const int channel = display.channel;
    const int end_channel = channel < 0 ? std::min(layout.format.channels, 3) : channel + 1;
    ValueRange range{INFINITY, -INFINITY};
    std::mutex mutex;
    const Format format = layout.format;
    const auto widen = [&](std::size_t first, std::size_t end) {
        double low = INFINITY;
        double high = -INFINITY;
        for (std::size_t i = first; i < end; ++i) {
            for (int c = std::max(channel, 0); c < end_channel; ++c) {
                const auto value = load_channel<double>(data, format, i * format.channels + c);
                if (!std::isfinite(value) || (display.log && value <= 0)) continue;
                low = std::min(low, value);
                high = std::max(high, value);
            }
        }
        const std::lock_guard lock(mutex);
        range = {std::min(range.low, low), std::max(range.high, high)};
    };
    parallel_for(layout.extent.count(), pixels_ms(layout.extent.count()), std::cref(widen));
    return range;
}

double unit_of(Format format) { return format.encoding == Encoding::plain ? 1 : range_of(format.scalar).highest; }

ValueRange usable_range(ValueRange range, const Display& display) {
    if (display.log && (range.low > range.high || range.low <= 0)) return {1, 10};
    if (display.log) return {range.low, range.low == range.high ? 10 * range.low : range.high};
    if (display.symmetric) {
        const double reach = range.low > range.high ? 0 : std::max(-range.low, range.high);
        return reach > 0 ? ValueRange{-reach, reach} : ValueRange{-1, 1};
    }
    if (range.low > range.high) return {};
    if (range.low == range.high) return {range.low, range.low + std::max(1.0, std::abs(range.low))};
    return range;
}

}  // namespace easel
