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
            for (std::size_t number = element * format.channels; number < (element + 1) * format.channels; ++number) {
                if (is_written(number)) pattern.numbers_end = number + 1;
            }
            if (pattern.numbers_end <= element * format.channels) continue;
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

/// How much the first `count` elements differ from those `apart` after them, on average.
double roughness(const HostArray& picture, std::size_t count, std::size_t apart) {
    const Format format = picture.format();
    const auto number = [&](std::size_t element, int channel) {
        return load_scalar(&picture.bytes()[element * format.element_bytes() + channel * size_bytes(format.scalar)],
                           format.scalar);
    };
    double sum = 0;
    double pairs = 0;
    for (std::size_t element = 0; element + apart < count; element += count / 2048 | 1U, ++pairs) {
        for (int channel = 0; channel < format.channels; ++channel)
            sum += std::abs(number(element, channel) - number(element + apart, channel));
    }
    return pairs > 0 ? sum / pairs : INFINITY;
}

/// The size of a picture with shorter rows that would end at element `end`; its height is 0 if that is not known.
std::optional<Extent> likely_size(const HostArray& picture, std::size_t end) {
    const std::size_t width = picture.extent().width;
    const std::size_t height = picture.extent().height;
    std::vector<Extent> sizes;
    // Unchecked, the last row runs on for the target's width. Checked, it stops at the kernel's own.
    if (end > width + height && (end - width) % (height - 1) == 0)
        sizes.push_back({static_cast<int>((end - width) / (height - 1)), 0});
    for (auto rows = std::min(height, static_cast<std::size_t>(std::sqrt(end))); rows > 1 && end / rows < width;
         --rows) {
        if (end % rows == 0) sizes.push_back({static_cast<int>(end / rows), static_cast<int>(rows)});
    }
    for (auto rows = static_cast<std::size_t>(std::sqrt(end)) + 1; rows <= height && end / rows > 1; ++rows) {
        if (end % rows == 0 && end / rows < width)
            sizes.push_back({static_cast<int>(end / rows), static_cast<int>(rows)});
    }
    if (sizes.empty()) return std::nullopt;
    // The likeliest come first, and the picture itself must speak clearly for another.
    const auto score = [&](Extent size) { return roughness(picture, end, size.width) / size.width; };
    const Extent smoothest = std::ranges::min(sizes, {}, score);
    return 2 * score(smoothest) < score(sizes[0]) ? smoothest : sizes[0];
}

std::string cause_of_unbroken_start(const Pattern& pattern, const HostArray& picture,
                                    const plugin::ResourceSettings& target) {
    const Layout& layout = picture.layout();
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
    if (const std::optional<Extent> size = likely_size(picture, pattern.elements_end)) {
        const bool knows_height = size->height > 0 && size->height != extent.height;
        return fmt::format(
            "it seems to have rows of {}, and not {}; use {}{}", size->width, width,
            size_cure(target, std::to_string(size->width), std::to_string(knows_height ? size->height : size->width)),
            knows_height ? "" : ", or its own height");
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
    // Without marks, a few zeros at the end are more likely the picture's own.
    const std::size_t doubted = from_marks == nullptr && extent.height > 1 ? extent.width / 2 : 0;
    if (pattern.elements + doubted >= extent.count()) return {};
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
                                          : cause_of_unbroken_start(pattern, from_zeros, target)),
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

int smoother_row_length(const HostArray& picture) {
    const Extent extent = picture.extent();
    if (std::min(extent.width, extent.height) < 16) return 0;
    const auto at = [&](int row) { return roughness(picture, extent.count(), row); };
    const double own = at(extent.width);
    if (!(own > 4 * at(1))) return 0;
    for (const int row : {extent.height, 64, 128, 256, 320, 512, 640, 800, 1000, 1024, 1280, 1920, 2048, 4096}) {
        // Horizontal stripes are smoother over any distance that is shorter than a row, and by that much.
        const double by_distance = std::min(1.0, static_cast<double>(row) / extent.width);
        if (row >= 16 && static_cast<std::size_t>(row) * 8 <= extent.count() && at(row) < by_distance * own / 8)
            return row;
    }
    return 0;
}

}  // namespace easel::engine
