#include "core/strided.h"

#include <cmath>
#include <cstring>

#include "core/fail.h"
#include "core/text.h"

namespace easel {
namespace {

constexpr double most_view_elements = 2147483647;
/// No address space is larger.
constexpr double longest_reach_bytes = 0x1p56;

void check_shape(const Layout& layout) {
    const auto [width, height, depth] = layout.extent;
    if (width < 1 || height < 1 || depth < 1 || 1.0 * width * height * depth > most_view_elements) {
        fail("a view cannot be {}; each side must be 1 or more, and there may be {} elements at most",
             to_string(layout.extent, depth == 1 ? 2 : 3), most_view_elements);
    }
    if (layout.format.channels < 1) fail("a view cannot have {} channels", layout.format.channels);
}

Strides packed_strides(const Layout& layout, std::size_t pitch_bytes) {
    const auto pitch = static_cast<std::ptrdiff_t>(pitch_bytes);
    return {static_cast<std::ptrdiff_t>(layout.format.element_bytes()), pitch, pitch * layout.extent.height,
            static_cast<std::ptrdiff_t>(size_bytes(layout.format.scalar))};
}

}  // namespace

void detail::require_elements(std::size_t count, Extent extent) {
    if (count != extent.count())
        fail("{} elements cannot be viewed as {}", count, to_string(extent, extent.depth == 1 ? 2 : 3));
}

View view(const void* data, Extent extent, Format format, std::size_t pitch_bytes) {
    View made{.data = data, .layout = {extent, extent.depth == 1 ? 2 : 3, format}};
    if (pitch_bytes == 0) return made;
    check_shape(made.layout);
    if (pitch_bytes < made.layout.pitch_bytes() || pitch_bytes > std::size_t{1} << 31U) {
        fail("rows cannot lie {} bytes apart, as {} elements of {} take {}; the pitch is in bytes, up to 2 GiB",
             pitch_bytes, extent.width, format.name(), made.layout.pitch_bytes());
    }
    made.strides = packed_strides(made.layout, pitch_bytes);
    return made;
}

Strided Strided::of(const View& view) {
    const Layout& layout = view.layout;
    check_shape(layout);
    if (view.data == nullptr) fail("the view's pointer is null");
    const auto scalar_bytes = static_cast<std::ptrdiff_t>(easel::size_bytes(layout.format.scalar));
    if (reinterpret_cast<std::intptr_t>(view.data) % scalar_bytes != 0)
        fail("the view's pointer, {}, is not a multiple of {}, as {} needs", view.data, scalar_bytes,
             layout.format.name());

    const Strides strides = view.strides.value_or(packed_strides(layout, layout.pitch_bytes()));
    const std::array<std::pair<int, std::ptrdiff_t>, 4> axes{{{layout.format.channels, strides.channel_bytes},
                                                              {layout.extent.width, strides.x_bytes},
                                                              {layout.extent.height, strides.y_bytes},
                                                              {layout.extent.depth, strides.z_bytes}}};
    Strided runs{static_cast<const std::byte*>(view.data), static_cast<std::size_t>(scalar_bytes)};
    std::size_t used = 0;
    for (const auto& [count, step] : axes) {
        if (count == 1) continue;
        if (step % scalar_bytes != 0 || std::abs(static_cast<double>(step)) * count > longest_reach_bytes) {
            fail("a stride of {} bytes does not suit {} of {}; strides are in bytes, and multiples of {}", step,
                 to_string(layout.extent, layout.dimensions), layout.format.name(), scalar_bytes);
        }
        if (used == 0 && step == static_cast<std::ptrdiff_t>(runs.run_bytes)) {
            runs.run_bytes *= count;
        } else {
            runs.counts[used] = count;
            runs.steps_bytes[used++] = step;
        }
    }
    return runs;
}

std::span<const std::byte> Strided::reach() const {
    const std::byte* low = data;
    const std::byte* high = data + run_bytes;
    for (std::size_t axis = 0; axis < counts.size(); ++axis)
        (steps_bytes[axis] < 0 ? low : high) += steps_bytes[axis] * static_cast<std::ptrdiff_t>(counts[axis] - 1);
    return {low, high};
}

void Strided::gather(std::byte* out) const {
    for (std::size_t line = 0; line < counts[1] * counts[2] * counts[3]; ++line) {
        const std::byte* from = data;
        for (std::size_t axis = 1, rest = line; axis < counts.size(); rest /= counts[axis++])
            from += static_cast<std::ptrdiff_t>(rest % counts[axis]) * steps_bytes[axis];
        for (std::size_t run = 0; run < counts[0]; ++run, out += run_bytes)
            std::memcpy(out, from + static_cast<std::ptrdiff_t>(run) * steps_bytes[0], run_bytes);
    }
}

}  // namespace easel
