#include "control/line_profile.h"

#include <cmath>

#include "core/fail.h"
#include "core/text.h"

namespace easel::control {

LineProfile::LineProfile(const source::Snapshot& snapshot, const ProfileLine& line)
    : is_log_(snapshot.of.picture.display.log) {
    const Picture& shown = snapshot.of.picture;
    const Extent extent = shown.layout.extent;
    const Axes axes =
        figure::with_ends(snapshot.of.legend ? snapshot.of.legend->axes.value_or(Axes{}) : Axes{}, extent);
    ProfileLine in_elements{};
    for (const int end : {0, 1}) {
        const double x = line[end][0];
        const double y = shown.display.flip ? 1 - line[end][1] : line[end][1];
        ends_[end] = {std::lerp(axes.x.first, axes.x.last, x), std::lerp(axes.y.first, axes.y.last, y)};
        in_elements[end] = {x * extent.width - 0.5, y * extent.height - 0.5};
    }
    const double across = in_elements[1][0] - in_elements[0][0];
    const double down = in_elements[1][1] - in_elements[0][1];
    const int steps = std::clamp(static_cast<int>(std::lround(std::hypot(across, down))), 1, most_points - 1);

    const int channels = shown.layout.format.channels;
    for (int channel = 0; channel < channels; ++channel) {
        if (shown.display.channel >= 0 && channel != shown.display.channel) continue;
        names_.push_back(channels == 1 ? "value" : fmt::format("value.{}", "xyzw"[channel]));
        values_.push_back(sample_picture(snapshot.values.bytes().data(), shown.layout,
                                         {steps + 1, 1, in_elements[0], {across / steps, down / steps}, 0, channel}));
        for (double& value : values_.back()) value *= snapshot.unit();
    }
}

std::array<double, 3> LineProfile::distance_and_position(std::size_t point) const {
    const double share = static_cast<double>(point) / static_cast<double>(values_[0].size() - 1);
    const auto& [from, to] = ends_;
    return {share * std::hypot(to[0] - from[0], to[1] - from[1]), std::lerp(from[0], to[0], share),
            std::lerp(from[1], to[1], share)};
}

std::vector<source::Series> LineProfile::series() const {
    std::vector<source::Series> all;
    for (std::size_t channel = 0; channel < names_.size(); ++channel) {
        source::Series& series = all.emplace_back(names_[channel]);
        series.x_label = "distance";
        series.is_log = is_log_;
        for (std::size_t point = 0; point < values_[channel].size(); ++point)
            series.add(distance_and_position(point)[0], values_[channel][point]);
    }
    return all;
}

std::string LineProfile::ends_text() const {
    return fmt::format("from {:.4g}, {:.4g} to {:.4g}, {:.4g}", ends_[0][0], ends_[0][1], ends_[1][0], ends_[1][1]);
}

std::string LineProfile::csv() const {
    std::string text = "distance,x,y," + join(names_, ",") + "\n";
    for (std::size_t point = 0; point < values_[0].size(); ++point) {
        const auto [distance, x, y] = distance_and_position(point);
        text += fmt::format("{},{},{}", distance, x, y);
        for (const std::vector<double>& channel : values_) text += fmt::format(",{}", channel[point]);
        text += '\n';
    }
    return text;
}

}  // namespace easel::control
