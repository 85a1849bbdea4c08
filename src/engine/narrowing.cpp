#include "engine/narrowing.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/files.h"
#include "core/numbers.h"
#include "core/text.h"
#include "plugin/doubts.h"

namespace easel::engine {
namespace {

/// An error of this share of the values' span can show in a picture of them, or of their slopes.
constexpr double visible_share = 1.0 / 4096;

/// A double would round 64-bit integers.
long double exact_value(const HostArray& array, std::size_t index) {
    const Scalar scalar = array.format().scalar;
    const std::byte* const bytes = array.bytes().data() + index * size_bytes(scalar);
    if (scalar != Scalar::i64 && scalar != Scalar::u64) return load_scalar(bytes, scalar);
    std::uint64_t bits = 0;
    std::memcpy(&bits, bytes, sizeof bits);
    if (scalar == Scalar::u64) return static_cast<long double>(bits);
    return static_cast<long double>(static_cast<std::int64_t>(bits));
}

std::string number_text(long double value) {
    const bool is_whole = value == std::floor(value) && std::abs(value) < 2e19L;
    return is_whole ? fmt::format("{:.0f}", value) : fmt::format("{}", static_cast<double>(value));
}

struct Loss {
    long double least = INFINITY;
    long double greatest = -INFINITY;
    long double worst_error = 0;
    std::optional<long double> example;  ///< The first value that changes.

    [[nodiscard]] bool is_visible() const {
        return greatest > least && worst_error > (greatest - least) * visible_share;
    }
};

Loss loss_as_float(const HostArray& array, std::size_t count) {
    Loss loss;
    for (std::size_t i = 0; i < count; ++i) {
        const long double value = exact_value(array, i);
        if (!std::isfinite(value)) continue;
        loss.least = std::min(loss.least, value);
        loss.greatest = std::max(loss.greatest, value);
        const auto narrow = static_cast<float>(value);
        loss.worst_error = std::max(loss.worst_error, std::abs(narrow - value));
        if (loss.example || narrow == value) continue;
        // The 0.1 of a table is still 0.1 as a float.
        if (value == std::floor(value) || parse_number(fmt::format("{}", narrow)) != static_cast<double>(value))
            loss.example = value;
    }
    return loss;
}

}  // namespace

bool drops_colour(const HostArray& picture, Format format) {
    const Format own = picture.format();
    if (format.channels >= 3 || own.channels < 3) return false;
    const std::size_t size = size_bytes(own.scalar);
    for (std::size_t at = 0; at < picture.bytes().size(); at += own.element_bytes()) {
        const std::byte* const red = &picture.bytes()[at];
        if (std::memcmp(red, red + size, 2 * size) != 0) return true;
    }
    return false;
}

std::string dropped_colour_text(const plugin::ResourceSettings& resource, Format format) {
    return fmt::format(
        "{}: as {}, \"{}\" keeps only {} dropped; a format with three or four channels keeps the colours",
        shown_path(resource.file), format.name(), resource.name,
        format.channels == 1 ? "red, and green and blue are" : "red and green, and blue is");
}

std::string prepare_narrowing(HostArray& array, Format format, const plugin::ResourceSettings& resource) {
    Layout layout = array.layout();
    const Scalar own = layout.format.scalar;
    if (format.scalar != Scalar::f32 || own == Scalar::f32 || size_bytes(own) < 4) return "";
    const std::size_t count = layout.extent.count() * layout.format.channels;
    const Loss loss = loss_as_float(array, count);
    if (loss.is_visible() && resource.rescale) {
        layout.format.scalar = Scalar::f32;
        HostArray scaled(layout);
        for (std::size_t i = 0; i < count; ++i) {
            const auto level = static_cast<float>((exact_value(array, i) - loss.least) / (loss.greatest - loss.least));
            std::memcpy(&scaled.bytes()[i * sizeof level], &level, sizeof level);
        }
        array = std::move(scaled);
        return fmt::format(
            "{}: 32-bit floats would lose the differences between its values, so \"{}\" holds 0 for {} and 1 for {}",
            shown_path(resource.file), resource.name, number_text(loss.least), number_text(loss.greatest));
    }
    if (!loss.is_visible() && (resource.format || !loss.example)) return "";
    const long double example = loss.example.value_or(loss.greatest);
    return fmt::format(
        "{}: its {} values {} as 32-bit floats ({} becomes {}); a pointer of their own type keeps them{}",
        shown_path(resource.file), Format{own, 1}.name(), loss.is_visible() ? "lose their differences" : "are rounded",
        number_text(example), number_text(static_cast<float>(example)),
        loss.is_visible()
            ? ", with no format set, and rescale = true keeps their differences"
            : ", and " + plugin::setting_text(resource, "format", format.name()) + " accepts the rounding");
}

}  // namespace easel::engine
