#include "core/strided.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "core/conversion.h"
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

/// With a pitch of 0, the rows are packed too.
Strides packed_strides(const Layout& layout, std::size_t channel_bytes, std::size_t pitch_bytes) {
    const auto step = static_cast<std::ptrdiff_t>(channel_bytes) * layout.format.channels;
    const auto pitch = pitch_bytes != 0 ? static_cast<std::ptrdiff_t>(pitch_bytes) : step * layout.extent.width;
    return {step, pitch, pitch * layout.extent.height};
}

/// The bytes of one channel, as it is stored.
std::size_t stored_bytes(const View& view) {
    const Scalar scalar = view.layout.format.scalar;
    if (view.conversion == Conversion::none) return size_bytes(scalar);
    const bool is_complex = view.conversion == Conversion::magnitude;
    if (scalar != Scalar::f32 && !(is_complex && scalar == Scalar::f64)) {
        fail("the format cannot be {}, as the view's conversion gives {}", view.layout.format.name(),
             is_complex ? "32- or 64-bit floats" : "32-bit floats");
    }
    return is_complex ? 2 * size_bytes(scalar) : sizeof(Bfloat16);
}

void check_batch(const Layout& layout, std::span<const BatchAxis> batch) {
    auto elements = static_cast<double>(layout.extent.count());
    for (const BatchAxis& axis : batch) {
        if (axis.count < 1) fail("axis \"{}\" cannot have {} items; it needs 1 or more", axis.name, axis.count);
        elements *= axis.count;
    }
    if (elements > most_view_elements)
        fail("the batch has {} elements; there may be {} at most", elements, most_view_elements);
}

/// Adds a slower axis, as part of the last one if it only continues that.
void add_axis(Strided& runs, std::size_t count, std::ptrdiff_t step_bytes) {
    const auto used = static_cast<std::size_t>(std::ranges::find(runs.counts, 1U) - runs.counts.begin());
    if (runs.is_packed() && step_bytes == static_cast<std::ptrdiff_t>(runs.run_bytes)) {
        runs.run_bytes *= count;
    } else if (used > 0 &&
               step_bytes == runs.steps_bytes[used - 1] * static_cast<std::ptrdiff_t>(runs.counts[used - 1])) {
        runs.counts[used - 1] *= count;
    } else if (used < runs.counts.size()) {
        runs.counts[used] = count;
        runs.steps_bytes[used] = step_bytes;
    } else {
        fail("it has more than {} axes that do not lie end to end; pack it first", Strided::most_axes);
    }
}

/// Where a line of runs along the fastest axis begins, by its number in the packed order.
const std::byte* start_of_line(const Strided& from, std::size_t line) {
    const std::byte* start = from.data;
    for (std::size_t axis = 1; line != 0; line /= from.counts[axis++])
        start += static_cast<std::ptrdiff_t>(line % from.counts[axis]) * from.steps_bytes[axis];
    return start;
}

/// Calls `copy` with each run's number and start. It goes tile by tile, so that a transposed array uses all of each
/// cache line that it reads.
template <class Copy>
void for_each_run(const Strided& from, Copy copy) {
    constexpr std::size_t side = 32;
    const std::size_t runs = from.counts[0];
    const std::ptrdiff_t step = from.steps_bytes[0];
    const std::size_t lines = from.runs() / runs;
    for (std::size_t top = 0; top < lines; top += side) {
        const std::size_t height = std::min(side, lines - top);
        std::array<const std::byte*, side> starts{};
        for (std::size_t line = 0; line < height; ++line) starts[line] = start_of_line(from, top + line);
        for (std::size_t left = 0; left < runs; left += side) {
            for (std::size_t line = 0; line < height; ++line) {
                const std::byte* const start = starts[line];
                for (std::size_t run = left; run < std::min(left + side, runs); ++run)
                    copy((top + line) * runs + run, start + static_cast<std::ptrdiff_t>(run) * step);
            }
        }
    }
}

/// With a `RunBytes` other than 0, each copy is one instruction.
template <std::size_t RunBytes>
void copy_runs(const Strided& from, std::byte* out) {
    for_each_run(from, [out, any_bytes = from.run_bytes](std::size_t run, const std::byte* start) {
        const std::size_t run_bytes = RunBytes != 0 ? RunBytes : any_bytes;
        std::memcpy(out + run * run_bytes, start, run_bytes);
    });
}

template <class Stored>
void convert_runs(const Strided& from, std::byte* out) {
    for_each_run(from, [out](std::size_t run, const std::byte* start) {
        Stored stored;
        std::memcpy(&stored, start, sizeof stored);
        const auto value = converted(stored);
        std::memcpy(out + run * sizeof value, &value, sizeof value);
    });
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
    made.strides = packed_strides(made.layout, size_bytes(format.scalar), pitch_bytes);
    return made;
}

Strided Strided::of(const View& view, std::span<const BatchAxis> batch) {
    const Layout& layout = view.layout;
    check_shape(layout);
    check_batch(layout, batch);
    if (view.data == nullptr) fail("the view's pointer is null");
    const std::size_t channel_bytes = stored_bytes(view);
    const auto alignment = static_cast<std::ptrdiff_t>(std::min(channel_bytes, size_bytes(layout.format.scalar)));
    if (reinterpret_cast<std::intptr_t>(view.data) % alignment != 0)
        fail("the view's pointer, {}, is not a multiple of {}, as {} needs", view.data, alignment,
             layout.format.name());

    Strided runs{
        .data = static_cast<const std::byte*>(view.data), .run_bytes = channel_bytes, .conversion = view.conversion};
    const auto add = [&](int count, std::optional<std::ptrdiff_t> step, const char* name) {
        if (count == 1) return;
        if (!step) fail("the strides need {}, as the view has {} elements along that axis", name, count);
        if (*step % alignment != 0 || std::abs(static_cast<double>(*step)) * count > longest_reach_bytes) {
            fail("a stride of {} bytes does not suit {}; strides are in bytes, and multiples of {}", *step,
                 shape_text(layout), alignment);
        }
        add_axis(runs, count, *step);
    };
    const Strides strides = view.strides.value_or(packed_strides(layout, channel_bytes, 0));
    add(layout.format.channels, strides.channel_bytes.value_or(channel_bytes), "");
    add(layout.extent.width, strides.x_bytes, "x_bytes");
    add(layout.extent.height, strides.y_bytes, "y_bytes");
    add(layout.extent.depth, strides.z_bytes, "z_bytes");
    for (auto axis = batch.rbegin(); axis != batch.rend(); ++axis) add(axis->count, axis->step_bytes, "");
    return runs;
}

std::size_t Strided::runs() const {
    return std::reduce(counts.begin(), counts.end(), std::size_t{1}, std::multiplies());
}

std::span<const std::byte> Strided::reach() const {
    const std::byte* low = data;
    const std::byte* high = data + run_bytes;
    for (std::size_t axis = 0; axis < counts.size(); ++axis)
        (steps_bytes[axis] < 0 ? low : high) += steps_bytes[axis] * static_cast<std::ptrdiff_t>(counts[axis] - 1);
    return {low, high};
}

void Strided::gather(std::byte* out) const {
    if (conversion == Conversion::from_bfloat16) return convert_runs<Bfloat16>(*this, out);
    if (conversion == Conversion::magnitude && run_bytes == 8) return convert_runs<Complex<float>>(*this, out);
    if (conversion == Conversion::magnitude) return convert_runs<Complex<double>>(*this, out);
    if (run_bytes == 1) return copy_runs<1>(*this, out);
    if (run_bytes == 2) return copy_runs<2>(*this, out);
    if (run_bytes == 4) return copy_runs<4>(*this, out);
    if (run_bytes == 8) return copy_runs<8>(*this, out);
    copy_runs<0>(*this, out);
}

}  // namespace easel
