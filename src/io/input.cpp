#include "io/input.h"

#include <algorithm>
#include <charconv>
#include <limits>

#include "core/text.h"

namespace easel::io {
namespace {

/// Fastest axis first, as `size` is written.
std::string sides_of(const Shape& shape) {
    std::vector<std::string> sides;
    for (const std::uint64_t side : shape) sides.insert(sides.begin(), std::to_string(side));
    return sides.empty() ? "1" : join(sides, "x");
}

bool has_size(const Shape& shape, Extent size) {
    Shape padded = shape;
    while (padded.size() < 3) padded.insert(padded.begin(), 1);
    return std::ranges::equal(padded, std::vector{size.depth, size.height, size.width},
                              [](std::uint64_t found, int wanted) { return std::cmp_equal(found, wanted); });
}

}  // namespace

void Input::require_bytes(std::uint64_t count, std::string_view kind) const {
    if (bytes.size() >= count) return;
    refuse("it is cut short: it has {} bytes, and this {} needs at least {}", bytes.size(), kind, count);
}

std::uint64_t Input::number_at(std::size_t at, std::size_t size) const {
    std::uint64_t number = 0;
    while (size > 0) number = number << 8U | static_cast<unsigned char>(bytes.at(at + --size));
    return number;
}

Layout Input::layout_of(const Shape& shape, Format format) const {
    if (std::ranges::count(shape, 0) > 0) refuse("it is {}, so it has no elements", sides_of(shape));
    if (shape.size() > 3) {
        refuse("it is {}; an array has at most three axes, and then up to 4 channels", sides_of(shape));
    }
    std::size_t room = options.limit_bytes / format.element_bytes();
    for (const std::uint64_t side : shape) room /= side;
    if (room == 0) {
        refuse("{} elements of {} take more than the limit of {} bytes", sides_of(shape), format.name(),
               options.limit_bytes);
    }
    constexpr int longest = std::numeric_limits<int>::max();
    const auto side = [&](std::size_t axis) {
        const std::uint64_t length = axis < shape.size() ? shape[shape.size() - 1 - axis] : 1;
        if (length > longest) refuse("it is {}; the limit for a side is {}", sides_of(shape), longest);
        return static_cast<int>(length);
    };
    Layout layout{{side(0), side(1), side(2)}, std::max(1, static_cast<int>(shape.size())), format};
    if (options.size) {
        if (layout.extent != *options.size) {
            refuse("it is {}, but `size` is {}; correct `size` or leave it out", sides_of(shape),
                   to_string(*options.size, dimensions_of_size(options)));
        }
        if (options.dimensions != 0) layout.dimensions = options.dimensions;
    }
    return layout;
}

Layout Input::layout_of_numbers(Shape shape, Scalar scalar) {
    if (!options.size && shape.size() == 3 && (shape[0] == 3 || shape[0] == 4) && shape[2] > 4) {
        note(
            "its shape ({0}, {1}, {2}) is taken as a volume of {0} slices with one channel; for a colour picture, save "
            "it with the channels last, as numpy.moveaxis(a, 0, -1) does; for a volume, set `size` to {3}",
            shape[0], shape[1], shape[2], sides_of(shape));
    }
    Format format{scalar, 1};
    if (shape.size() >= 2 && shape.back() >= 1 && shape.back() <= 4) {
        const Shape rest(shape.begin(), shape.end() - 1);
        bool has_channels = shape.size() >= 3;
        if (options.size && has_size(shape, *options.size)) has_channels = false;
        if (options.size && has_size(rest, *options.size)) has_channels = true;
        if (!options.size && shape.size() == 3) {
            note("its last axis is taken as {} channel(s) of {} elements; for a volume, set `size` to {}", shape.back(),
                 sides_of(rest), sides_of(shape));
        }
        if (has_channels) {
            format.channels = static_cast<int>(shape.back());
            shape = rest;
        }
    }
    return layout_of(shape, format);
}

int dimensions_of_size(const ReadOptions& options) {
    if (options.dimensions != 0) return options.dimensions;
    if (options.size->depth > 1) return 3;
    return options.size->height > 1 ? 2 : 1;
}

std::optional<std::uint64_t> parse_count(std::string_view text) {
    std::uint64_t value = 0;
    const auto [end, status] = std::from_chars(text.begin(), text.end(), value);
    if (status != std::errc{} || end != text.end()) return std::nullopt;
    return value;
}

std::string unit_text(std::string_view text) {
    constexpr std::size_t longest = 24;
    // A file's encoding is unknown. Only the micro sign is common, in Latin-1, in UTF-8 or as the Greek letter.
    const std::string plain = replace_all(replace_all(trim(text), "\xC2\xB5", "\xB5"), "\xCE\xBC", "\xB5");
    std::string unit;
    for (const char c : plain.substr(0, longest)) {
        if (c == '\xB5') {
            unit += "µ";
        } else {
            unit += c >= ' ' && c <= '~' ? c : '?';
        }
    }
    return unit;
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 40;
    std::string shown(text.substr(0, longest));
    // A file's encoding is unknown, and a message must be valid UTF-8.
    std::ranges::replace(shown, '\t', ' ');
    std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
    return fmt::format("\"{}{}\"", shown, text.size() > longest ? "..." : "");
}

}  // namespace easel::io
