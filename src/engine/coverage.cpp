#include "engine/coverage.h"

#include <algorithm>
#include <cmath>

#include "core/numbers.h"
#include "core/option_names.h"
#include "core/text.h"
#include "plugin/doubts.h"

namespace easel::engine {
namespace {

/// Less than this share of a target may be left alone without a word, unless the pattern shows a cause.
constexpr double tolerated_gap = 0.1;
/// The widest rim that a stencil is taken to skip on purpose.
constexpr int widest_rim = 4;

bool is_zero(std::span<const std::byte> bytes) {
    return std::ranges::all_of(bytes, [](std::byte byte) { return byte == std::byte{0}; });
}

/// Where the written numbers lie.
struct Pattern {
    std::size_t numbers = 0;
    std::size_t numbers_end = 0;  ///< The index after the last.
    std::size_t elements = 0;     ///< With any number written.
    std::size_t elements_end = 0;
    int left = INT32_MAX;
    int top = INT32_MAX;
    int right = 0;  ///< One past, as `bottom` is. A volume's slices count as more rows.
    int bottom = 0;
};

Pattern pattern_of(const HostArray& from_zeros, const HostArray* from_marks) {
    const Format format = from_zeros.format();
    const std::size_t size = size_bytes(format.scalar);
    const auto is_written = [&](std::size_t number) {
        if (!is_zero(from_zeros.bytes().subspan(number * size, size))) return true;
        if (from_marks == nullptr) return false;
        const std::span<const std::byte> marked = from_marks->bytes().subspan(number * size, size);
        return marked[0] != std::byte{1} || !is_zero(marked.subspan(1));
    };
    Pattern pattern;
    const Extent extent = from_zeros.extent();
    std::size_t element = 0;
    for (int y = 0; y < extent.height * extent.depth; ++y) {
        for (int x = 0; x < extent.width; ++x, ++element) {
            const std::size_t before = pattern.numbers;
            for (std::size_t number = element * format.channels; number < (element + 1) * format.channels; ++number) {
                if (!is_written(number)) continue;
                ++pattern.numbers;
                pattern.numbers_end = number + 1;
            }
            if (pattern.numbers == before) continue;
            ++pattern.elements;
            pattern.elements_end = element + 1;
            pattern.left = std::min(pattern.left, x);
            pattern.top = std::min(pattern.top, y);
            pattern.right = std::max(pattern.right, x + 1);
            pattern.bottom = y + 1;
        }
    }
    return pattern;
}

std::string size_cure(const plugin::ResourceSettings& target, const std::string& width, const std::string& height) {
    return target.role == plugin::Role::screen ? option_text(Option::size, width + "x" + height)
                                               : fmt::format("size = [{}, {}]", width, height);
}

/// The length of the rows that would end at element `end`, if they are shorter than the target's; or 0.
std::size_t likely_row_length(std::size_t end, Extent extent) {
    const std::size_t width = extent.width;
    const std::size_t height = extent.height;
    // Unchecked, the last row runs on for the target's width. Checked, it stops at the kernel's own.
    if (height > 1 && end > width && (end - width) % (height - 1) == 0) return (end - width) / (height - 1);
    const auto side = static_cast<std::size_t>(std::llround(std::sqrt(static_cast<double>(end))));
    if (side * side == end && side <= height) return side;
    return end % height == 0 ? end / height : 0;
}

std::string cause_of_unbroken_start(const Pattern& pattern, const Layout& layout,
                                    const plugin::ResourceSettings& target) {
    const Extent extent = layout.extent;
    const auto width = static_cast<std::size_t>(extent.width);
    if (pattern.numbers_end % extent.count() == 0) {
        Format format = layout.format;
        format.channels = static_cast<int>(pattern.numbers_end / extent.count());
        if (format.channels != 3 && format.encoding == Encoding::normalized_bgr) format.encoding = Encoding::normalized;
        return fmt::format("it seems to write {} of {} numbers for each element; use {}", format.channels,
                           layout.format.channels,
                           target.role == plugin::Role::screen ? option_text(Option::format, format.name())
                                                               : plugin::setting_text(target, "format", format.name()));
    }
    if (pattern.elements_end == width)
        return "that is one row, so it seems to want one thread for each column; give its pass a grid, or bind its "
               "limit to `count`";
    if (const std::size_t row = likely_row_length(pattern.elements_end, extent); row > 1 && row < width) {
        return fmt::format("it seems to have rows of {}, and not {}; use {}, or its own height", row, width,
                           size_cure(target, std::to_string(row), std::to_string(row)));
    }
    return "it seems to be written for a smaller size; use " + size_cure(target, "W", "H");
}

std::string cause_of_corner(const Pattern& pattern, Extent extent, const plugin::ResourceSettings& target) {
    const std::string side = std::to_string(std::min(extent.width, extent.height));
    if (pattern.right == pattern.bottom && pattern.right == std::min(extent.width, extent.height)) {
        return fmt::format("it seems to use x as the row and y as the column; use {}, or give its pass a grid",
                           size_cure(target, side, side));
    }
    return "it seems to be written for that size, or its grid is too small; use " +
           size_cure(target, std::to_string(pattern.right), std::to_string(pattern.bottom));
}

}  // namespace

HostArray marked_array(const Layout& layout) {
    HostArray array(layout);
    const std::span<std::byte> bytes = array.bytes();
    for (std::size_t at = 0; at < bytes.size(); at += size_bytes(layout.format.scalar)) bytes[at] = std::byte{1};
    return array;
}

bool is_blank(const HostArray& array) { return is_zero(array.bytes()); }

bool may_be_unwritten(const HostArray& array) {
    const std::size_t size = array.format().element_bytes();
    const std::size_t count = array.extent().count();
    if (is_zero(array.bytes().last(size))) return true;
    // An odd step does not keep to one column.
    const std::size_t step = count / 4096 | 1U;
    std::size_t zeros = 0;
    for (std::size_t element = 0; element < count; element += step)
        zeros += is_zero(array.bytes().subspan(element * size, size)) ? 1 : 0;
    return static_cast<double>(zeros * step) > tolerated_gap * static_cast<double>(count);
}

Coverage judge_coverage(const HostArray& from_zeros, const HostArray* from_marks,
                        const plugin::ResourceSettings& target) {
    const Pattern pattern = pattern_of(from_zeros, from_marks);
    const Layout& layout = from_zeros.layout();
    const Extent extent = layout.extent;
    if (pattern.elements == extent.count()) return {};
    const std::string whole =
        fmt::format("{} ({} {})", target.role == plugin::Role::screen ? "the screen" : '"' + target.name + '"',
                    to_string(extent, layout.dimensions), layout.format.name());
    if (pattern.elements == 0) return {fmt::format("wrote none of {}; check the arguments that limit it", whole)};
    const double share = static_cast<double>(pattern.elements) / static_cast<double>(extent.count());
    const std::string percent = share < 0.01
                                    ? fmt::format("{} element{}", pattern.elements, pattern.elements == 1 ? "" : "s")
                                    : fmt::format("{}%", static_cast<int>(100 * share));

    const int rows = extent.height * extent.depth;
    const bool is_box =
        pattern.elements == static_cast<std::size_t>(pattern.right - pattern.left) * (pattern.bottom - pattern.top);
    const bool is_centred =
        pattern.left == extent.width - pattern.right && (rows == 1 || pattern.top == rows - pattern.bottom);
    const int rim = std::max({pattern.left, pattern.top, extent.width - pattern.right, rows - pattern.bottom});
    if (is_box && share >= 0.5 && (is_centred || rim <= widest_rim)) return {};

    if (layout.dimensions == 2 && extent.height > 1 && pattern.elements > 1) {
        if (pattern.elements == pattern.elements_end) {
            const bool is_square = pattern.elements == static_cast<std::size_t>(extent.width) * extent.width &&
                                   pattern.numbers_end % extent.count() != 0;
            return {fmt::format("wrote only the first {} of {}: {}", percent, whole,
                                is_square ? cause_of_corner(pattern, extent, target)
                                          : cause_of_unbroken_start(pattern, layout, target)),
                    true};
        }
        if (is_box && pattern.left == 0 && pattern.top == 0) {
            return {fmt::format("wrote only a corner of {}x{} in {}: {}", pattern.right, pattern.bottom, whole,
                                cause_of_corner(pattern, extent, target)),
                    true};
        }
    }
    if (share > 1 - tolerated_gap) return {};
    return {fmt::format("wrote only {} of {}: it may be written for another size or format; try {} or {}", percent,
                        whole, option_text(Option::size, "WxH"), option_text(Option::format, "F"))};
}

bool seems_stored_by_columns(const HostArray& picture) {
    const Extent extent = picture.extent();
    const Format format = picture.format();
    if (extent.width == extent.height || std::min(extent.width, extent.height) < 16) return false;
    const auto roughness = [&](std::size_t row_length) {
        const std::size_t size = size_bytes(format.scalar);
        const std::size_t apart = row_length * format.element_bytes();
        const std::size_t step = (extent.count() / 4096 | 1U) * format.element_bytes();
        double sum = 0;
        for (std::size_t at = 0; at + apart < picture.bytes().size(); at += step) {
            for (std::size_t channel = at; channel < at + format.element_bytes(); channel += size) {
                const std::byte* const number = &picture.bytes()[channel];
                sum += std::abs(load_scalar(number, format.scalar) - load_scalar(number + apart, format.scalar));
            }
        }
        return sum;
    };
    // Horizontal stripes are smoother over any distance that is shorter than a row, and by that much.
    const double by_distance = std::min(1.0, static_cast<double>(extent.height) / extent.width);
    return roughness(extent.height) < by_distance * roughness(extent.width) / 8;
}

}  // namespace easel::engine
