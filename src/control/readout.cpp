#include "control/readout.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "control/digits.h"
#include "core/fail.h"
#include "core/text.h"
#include "engine/array.h"

namespace easel::control {

std::array<int, 2> element_at(std::array<double, 2> position, const Picture& picture) {
    const auto index = [](double fraction, int count) {
        return std::min(static_cast<int>(std::clamp(fraction, 0.0, 1.0) * count), count - 1);
    };
    const Extent extent = picture.layout.extent;
    return {index(position[0], extent.width),
            index(picture.display.flip ? 1 - position[1] : position[1], extent.height)};
}

std::string Reading::at_text() const { return fmt::format("{}", fmt::join(at, ", ")); }

namespace {

Reading read_among(const source::NamedPicture& named, std::array<double, 2> position, double span) {
    const auto [x, y] = element_at(position, named.picture);
    const Layout& layout = named.picture.layout;
    Picture element = named.picture;
    element.data =
        static_cast<const std::byte*>(element.data) + y * layout.pitch_bytes() + x * layout.format.element_bytes();
    element.layout.extent = {1, 1};
    const HostArray value = engine::read_back(element);

    Reading reading{.at = {x, y}};
    if (named.is_folded()) reading.at = {y * layout.extent.width + x};
    if (named.whole.depth > 1) reading.at.push_back(named.slice);
    for (int c = 0; c < layout.format.channels; ++c) {
        reading.numbers.push_back(number_text(value.at(0, 0, 0, c), layout.format));
        reading.rounded.push_back(rounded_text(value.at(0, 0, 0, c), layout.format, span));
    }
    return reading;
}

}  // namespace

Reading read_element(const source::NamedPicture& named, std::array<double, 2> position) {
    return read_among(named, position, named.picture.display.range.high - named.picture.display.range.low);
}

Reading read_element(const source::Snapshot& snapshot, std::array<double, 2> position) {
    source::NamedPicture copy = snapshot.of;
    copy.picture.data = snapshot.values.bytes().data();
    copy.picture.stream = nullptr;
    return read_among(copy, position, snapshot.statistics.max - snapshot.statistics.min);
}

Magnified magnified(const source::Snapshot& snapshot, std::array<double, 2> position) {
    const Picture& shown = snapshot.of.picture;
    const auto [x, y] = element_at(position, shown);
    Magnified colors{};
    const int height = static_cast<int>(colors.size());
    const int width = static_cast<int>(colors[0].size());
    for (int down = 0; down < height; ++down) {
        for (int across = 0; across < width; ++across) {
            const int column = x + across - width / 2;
            const int row = y + (shown.display.flip ? height / 2 - down : down - height / 2);
            if (column < 0 || row < 0 || column >= shown.layout.extent.width || row >= shown.layout.extent.height)
                continue;
            const std::size_t index = static_cast<std::size_t>(row) * shown.layout.extent.width + column;
            colors[down][across] =
                display_color(snapshot.values.bytes().data(), snapshot.values.format(), index, shown.display);
        }
    }
    return colors;
}

std::string number_text(double value, Format format) {
    const bool is_narrow = is_float(format.scalar) && format.scalar != Scalar::f64;
    return is_narrow ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{}", value);
}

std::string rounded_text(double value, Format format, double span) {
    if (!is_float(format.scalar)) return number_text(value, format);
    const int digits = digits_to_resolve(value, span / 1000, 4);
    return rounded_text(value, std::min(digits, exact_digits(value, format.scalar)));
}

InspectorRows inspector_rows(const source::Snapshot& snapshot, const source::PictureSettings& settings) {
    const Format format = snapshot.values.format();
    const Extent whole = snapshot.of.whole;
    const ValueRange range = settings.range.value_or(snapshot.of.picture.display.range);
    InspectorRows rows{.holds = to_string(whole, whole.depth > 1 ? 3 : 2) + " " + format.name(),
                       .channels = {"all", "x (red)", "y (green)", "z (blue)", "w (alpha)"},
                       .has_colormap = format.channels == 1 || settings.channel >= 0,
                       .range = {range.low * snapshot.unit(), range.high * snapshot.unit()}};
    // Undoing the unit must not leave 3 as 2.9999999999999996.
    for (double& end : rows.range) end = needs_double(format.scalar) ? end : static_cast<float>(end);
    rows.channels.resize(format.channels == 1 ? 0 : format.channels + 1);
    // The square root keeps small bins in sight beside a large one.
    std::ranges::transform(snapshot.statistics.histogram, rows.histogram.begin(),
                           [](float count) { return std::sqrt(count); });
    return rows;
}

}  // namespace easel::control
