#include "easel/host_array.h"

#include "core/display.h"
#include "core/fail.h"
#include "core/numbers.h"
#include "core/parallel.h"
#include "core/text.h"

namespace easel {
namespace {

/// The stored number that stands for 1.

std::size_t channel_offset(Format format, int channel) {
    const bool swapped = format.encoding == Encoding::normalized_bgr && channel < 3;
    return static_cast<std::size_t>(swapped ? 2 - channel : channel) * size_bytes(format.scalar);
}

}  // namespace

double HostArray::at(int x, int y, int z, int channel) const {
    const auto [width, height, depth] = extent();
    if (x < 0 || y < 0 || z < 0 || channel < 0 || x >= width || y >= height || z >= depth ||
        channel >= format().channels) {
        fail("element ({}, {}, {}), channel {}, is outside an array of {} {}", x, y, z, channel,
             to_string(extent(), layout_.dimensions), format().name());
    }
    const std::size_t element = (static_cast<std::size_t>(z) * height + y) * width + x;
    return load_scalar(&bytes_[element * format().element_bytes() + channel * size_bytes(format().scalar)],
                       format().scalar);
}

HostArray HostArray::converted(Format format) const {
    const Format from = layout_.format;
    if (format == from) return *this;
    HostArray result({extent(), layout_.dimensions, format});
    const double from_unit = unit_of(from);
    const double to_unit = unit_of(format);
    const std::size_t count = extent().count();
    parallel_for(count, pixels_ms(count), [&](std::size_t first, std::size_t end) {
        for (std::size_t i = first; i < end; ++i) {
            for (int channel = 0; channel < format.channels; ++channel) {
                const int source = from.channels == 1 && format.channels >= 3 && channel < 3 ? 0 : channel;
                double value = channel == 3 ? 1 : 0;
                if (source < from.channels) {
                    value = load_scalar(&bytes_[i * from.element_bytes() + channel_offset(from, source)], from.scalar) /
                            from_unit;
                }
                store_scalar(&result.bytes_[i * format.element_bytes() + channel_offset(format, channel)],
                             format.scalar, value * to_unit);
            }
        }
    });
    return result;
}

void HostArray::reshape(const Layout& layout) {
    if (layout.size_bytes() != bytes_.size()) {
        fail("an array of {} bytes cannot become {} {}, which takes {}", bytes_.size(),
             to_string(layout.extent, layout.dimensions), layout.format.name(), layout.size_bytes());
    }
    layout_ = layout;
}

}  // namespace easel
