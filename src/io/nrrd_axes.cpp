#include "io/nrrd_axes.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"

namespace easel::io {
namespace {

struct NrrdAxis {
    std::uint64_t size = 0;
    std::string kind;
    double spacing = 0;  ///< 0 if it is not given.
    std::string unit;
    bool is_outside_space = false;

    [[nodiscard]] bool has_kind() const { return !is_one_of(kind, {"", "???", "none"}); }
    [[nodiscard]] bool lists_components() const {
        return has_kind() ? !is_one_of(kind, {"domain", "space", "time"}) : is_outside_space;
    }
};

/// The length of a number or of a vector; 0 if the file does not know it.
double length_in(const NrrdHeader& header, std::string_view field, const std::string& item) {
    if (item.empty() || lowercase(item) == "none") return 0;
    double length = 0;
    for (const std::string_view part : split(item, ',')) {
        if (lowercase(trim(part)).ends_with("nan")) return 0;
        const std::optional<double> number = parse_number(trim(part));
        if (!number || !std::isfinite(*number)) header.refuse(field, "made of finite numbers, with decimal points");
        length = std::hypot(length, *number);
    }
    return length;
}

/// Fastest first.
std::vector<NrrdAxis> axes_in(const NrrdHeader& header) {
    constexpr std::uint64_t most_axes = 16;
    const std::uint64_t count = parse_count(header.text("dimension")).value_or(0);
    if (count < 1 || count > most_axes) header.refuse("dimension", fmt::format("from 1 to {}", most_axes));
    const std::vector<std::string> sizes = header.items("sizes", count);
    const std::vector<std::string> kinds = header.items("kinds", count);
    const std::vector<std::string> spacings = header.items("spacings", count);
    const std::vector<std::string> directions = header.items("space directions", count);
    const std::vector<std::string> units = header.items("units", count);
    const std::vector<std::string> space_units = header.items("space units");
    // A direction may mix the coordinates of the space, so its length has a unit only if they share one.
    const bool has_space_unit =
        !space_units.empty() && std::ranges::count(space_units, space_units[0]) == std::ssize(space_units);

    std::vector<NrrdAxis> axes;
    for (std::size_t i = 0; i < count; ++i) {
        const std::optional<std::uint64_t> size = parse_count(sizes[i]);
        if (!size) header.refuse("sizes", "whole numbers");
        if (contains(spacings[i], ",")) header.refuse("spacings", "numbers with decimal points");
        const double step = length_in(header, "space directions", directions[i]);
        axes.push_back({*size, lowercase(kinds[i]), step > 0 ? step : length_in(header, "spacings", spacings[i]),
                        step > 0 && has_space_unit ? space_units[0] : units[i], !directions[i].empty() && step == 0});
    }
    return axes;
}

std::optional<std::size_t> channel_axis(Input& input, const std::vector<NrrdAxis>& axes) {
    const auto is_short = [](const NrrdAxis& axis) { return axis.size >= 1 && axis.size <= 4; };
    if (axes.size() < 2) return std::nullopt;
    if (const std::optional<Extent> size = input.options.size) {
        std::uint64_t numbers = 1;
        for (const NrrdAxis& axis : axes) numbers *= axis.size;
        if (numbers == size->count()) return std::nullopt;
    }
    for (std::size_t i = 0; i < axes.size(); ++i) {
        if (is_short(axes[i]) && axes[i].lists_components()) return i;
    }
    if (!is_short(axes[0])) return std::nullopt;
    if (input.options.size || axes.size() > 3) return 0;
    if (axes.size() < 3 || axes[0].has_kind() || axes[0].spacing > 0) return std::nullopt;
    input.note("its first axis is taken as {0} channel(s) of {1}x{2} elements; for a volume, set `size` to {0}x{1}x{2}",
               axes[0].size, axes[1].size, axes[2].size);
    return 0;
}

}  // namespace

NrrdAxes read_nrrd_axes(Input& input, const NrrdHeader& header) {
    std::vector<NrrdAxis> axes = axes_in(header);
    for (std::size_t i = axes.size(); i-- > 0 && axes.size() > 3;) {
        if (axes[i].size == 1 && axes[i].spacing == 0) axes.erase(axes.begin() + i);
    }
    NrrdAxes result;
    if (const std::optional<std::size_t> index = channel_axis(input, axes)) {
        result.channels = static_cast<int>(axes[*index].size);
        result.is_colour = result.channels >= 3 && is_one_of(axes[*index].kind, {"rgb-color", "rgba-color", "3-color"});
        for (std::size_t i = 0; i < *index; ++i) result.channel_stride *= axes[i].size;
        axes.erase(axes.begin() + *index);
    }
    while (axes.size() > 3 && axes.back().size == 1) axes.pop_back();
    for (const NrrdAxis& axis : axes) result.shape.insert(result.shape.begin(), axis.size);

    const auto unknown = std::ranges::count(axes, 0.0, &NrrdAxis::spacing);
    if (unknown == std::ssize(axes)) return result;
    if (unknown > 0) input.note("it gives no spacing for {} of its axes, so that is taken as 1", unknown);
    for (const NrrdAxis& axis : axes) {
        result.spacing.push_back(axis.spacing > 0 ? axis.spacing : 1);
        result.units.push_back(axis.spacing > 0 ? unit_text(axis.unit) : "");
    }
    return result;
}

}  // namespace easel::io
