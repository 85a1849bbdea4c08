#include "core/strided.h"

#include <algorithm>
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

/// It goes tile by tile, so that a transposed array uses all of each cache line that it reads. With a `RunBytes` other
/// than 0, each copy is one instruction.
template <std::size_t RunBytes>
void gather_tiles(const Strided& from, std::byte* out) {
    constexpr std::size_t side = 32;
    const std::size_t run_bytes = RunBytes != 0 ? RunBytes : from.run_bytes;
    const std::size_t runs = from.counts[0];
    const std::ptrdiff_t step = from.steps_bytes[0];
    const std::size_t lines = from.counts[1] * from.counts[2] * from.counts[3];
    for (std::size_t top = 0; top < lines; top += side) {
        const std::size_t height = std::min(side, lines - top);
        std::array<const std::byte*, side> starts{};
        for (std::size_t line = 0; line < height; ++line) {
            starts[line] = from.data;
            for (std::size_t axis = 1, rest = top + line; axis < from.counts.size(); rest /= from.counts[axis++])
                starts[line] += static_cast<std::ptrdiff_t>(rest % from.counts[axis]) * from.steps_bytes[axis];
        }
        for (std::size_t left = 0; left < runs; left += side) {
            for (std::size_t line = 0; line < height; ++line) {
                const std::byte* const start = starts[line];
                for (std::size_t run = left; run < std::min(left + side, runs); ++run) {
                    std::memcpy(out + ((top + line) * runs + run) * run_bytes,
                                start + static_cast<std::ptrdiff_t>(run) * step, run_bytes);
                }
            }
        }
    }
}

}  // namespace

std::string shape_text(const Layout& layout) {
    return fmt::format("{} of {}", to_string(layout.extent, layout.dimensions), layout.format.name());
}

void detail::require_elements(std::size_t count, Extent extent) {
    if (count != extent.count())
        fail("{} elements cannot be viewed as {}", count, to_string(extent, extent.depth == 1 ? 2 : 3));
}

void detail::require_bytes(std::size_t size_bytes, const Layout& layout) {
    if (size_bytes != layout.size_bytes()) {
        fail("{} bytes cannot be viewed as {}, which takes {}", size_bytes, shape_text(layout), layout.size_bytes());
    }
}

View view(const void* data, Extent extent, Format format, const Strides& strides) {
    View made = view(data, extent, format);
    made.strides = strides;
    return made;
}

View view(const void* data, Extent extent, Format format, std::size_t pitch_bytes) {
    View made{.data = data, .layout = {extent, extent.depth == 1 ? 2 : 3, format}};
    if (pitch_bytes == 0) return made;
    check_shape(made.layout);
    if (const auto step = static_cast<std::ptrdiff_t>(pitch_bytes); step < 0)
        fail("a pitch cannot be {}; for rows that run backwards, give Strides", step);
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
    struct Axis {
        int count;
        std::optional<std::ptrdiff_t> step;
        const char* name;
    };
    const std::array<Axis, 4> axes{{{layout.format.channels, strides.channel_bytes.value_or(scalar_bytes), ""},
                                    {layout.extent.width, strides.x_bytes, "x_bytes"},
                                    {layout.extent.height, strides.y_bytes, "y_bytes"},
                                    {layout.extent.depth, strides.z_bytes, "z_bytes"}}};
    Strided runs{static_cast<const std::byte*>(view.data), static_cast<std::size_t>(scalar_bytes)};
    std::size_t used = 0;
    for (const auto& [count, given, name] : axes) {
        if (count == 1) continue;
        if (!given) fail("the strides need {}, as the view has {} elements along that axis", name, count);
        const std::ptrdiff_t step = *given;
        if (step % scalar_bytes != 0 || std::abs(static_cast<double>(step)) * count > longest_reach_bytes) {
            fail("a stride of {} bytes does not suit {}; strides are in bytes, and multiples of {}", step,
                 shape_text(layout), scalar_bytes);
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
    if (run_bytes == 1) return gather_tiles<1>(*this, out);
    if (run_bytes == 2) return gather_tiles<2>(*this, out);
    if (run_bytes == 4) return gather_tiles<4>(*this, out);
    if (run_bytes == 8) return gather_tiles<8>(*this, out);
    gather_tiles<0>(*this, out);
}

}  // namespace easel
