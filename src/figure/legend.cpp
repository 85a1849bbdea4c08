#include "figure/legend.h"

#include <algorithm>
#include <cmath>

#include "figure/ticks.h"

namespace easel::figure {
namespace {

constexpr int arrows_along_longer_side = 30;

/// With no more than `most` along the longer side, and never more than there are elements.
Extent points_for(Extent extent, int most) {
    const double share = std::min(1.0, static_cast<double>(most) / std::max(extent.width, extent.height));
    const auto side = [&](int count) { return std::max(1, static_cast<int>(std::lround(count * share))); };
    return {side(extent.width), side(extent.height)};
}

/// The middles of equal cells that cover the picture.
Lattice cell_middles(Extent extent, Extent cells, int channel) {
    const double across = static_cast<double>(extent.width) / cells.width;
    const double down = static_cast<double>(extent.height) / cells.height;
    return {cells.width, cells.height, {across / 2 - 0.5, down / 2 - 0.5}, {across, 0}, down, channel};
}

/// Makes NaN of each value that is within `negligible` of zero, and whose neighbours all are too.
void blank_flat_zeros(std::vector<double>& values, int columns, double negligible) {
    const auto is_small = [&](std::ptrdiff_t i) {
        return i < 0 || i >= std::ssize(values) || !(std::abs(values[i]) >= negligible);
    };
    const auto three_are_small = [&](std::ptrdiff_t i) { return is_small(i - 1) && is_small(i) && is_small(i + 1); };
    for (std::ptrdiff_t i = 0; i < std::ssize(values); ++i) {
        if (three_are_small(i) && three_are_small(i - columns) && three_are_small(i + columns)) values[i] = NAN;
    }
}

/// Nothing, as soon as they have too many points.
std::optional<std::vector<Contour>> trace_levels(std::span<const double> values, Extent cells, const Ticks& levels,
                                                 double unit, std::size_t most_points) {
    std::vector<Contour> contours;
    std::size_t points = 0;
    for (const Tick& level : levels.all) {
        Contour& contour = contours.emplace_back(Contour{level.value / unit});
        contour.lines = trace_contour(values, cells.width, contour.level);
        for (Line& line : contour.lines) {
            for (auto& [x, y] : line) std::tie(x, y) = std::pair((x + 0.5) / cells.width, (y + 0.5) / cells.height);
            points += line.size();
        }
        if (points > most_points) return std::nullopt;
    }
    return contours;
}

std::vector<Contour> find_contours(const Picture& picture, int count, Detail detail, const Sampler& sample) {
    const Display& display = picture.display;
    const double unit = unit_of(picture.layout.format);
    const auto levels_for = [&](int steps) {
        Ticks found = ticks_of({display.range.low * unit, display.range.high * unit}, steps, display.log);
        // At the ends of the range, a contour would only outline what is flat or cut off.
        std::erase_if(found.all, [](const Tick& level) { return level.fraction < 1e-3 || level.fraction > 1 - 1e-3; });
        return found;
    };
    Ticks levels = levels_for(count + 1);
    if (Ticks finer = levels_for(2 * count + 1);
        std::abs(std::ssize(finer.all) - count) <= count - std::ssize(levels.all))
        levels = std::move(finer);
    const Extent extent = picture.layout.extent;
    for (int side = std::min(detail.longest_side, std::max(extent.width, extent.height));; side = side * 2 / 3) {
        const Extent cells = points_for(extent, side);
        std::vector<double> values = sample(picture, cell_middles(extent, cells, std::max(display.channel, 0)));
        // Where nothing has happened yet, the contour of zero would trace the signs of rounding errors.
        const double negligible = display.log ? 0 : 1e-4 * std::abs(display.range.high / 2 - display.range.low / 2);
        blank_flat_zeros(values, cells.width, negligible);
        if (auto contours = trace_levels(values, cells, levels, unit, detail.most_points)) return *std::move(contours);
    }
}

std::vector<bool> light_under(const ArrowField& arrows, const Picture& picture, const Sampler& sample) {
    const Format format{Scalar::f64, picture.layout.format.channels};
    std::vector<double> elements(arrows.x.size() * format.channels);
    for (int channel = 0; channel < format.channels; ++channel) {
        const std::vector<double> values =
            sample(picture, cell_middles(picture.layout.extent, {arrows.columns, arrows.rows}, channel));
        for (std::size_t i = 0; i < values.size(); ++i) elements[i * format.channels + channel] = values[i];
    }
    std::vector<bool> light(arrows.x.size());
    for (std::size_t i = 0; i < light.size(); ++i)
        light[i] = is_light(display_color(elements.data(), format, i, picture.display));
    return light;
}

}  // namespace

bool is_light(std::uint32_t color) {
    return 0.3 * (color & 255U) + 0.59 * (color >> 8U & 255U) + 0.11 * (color >> 16U & 255U) > 100;
}

void complete(Legend& legend, const Picture& picture, int contours, Detail detail, const Sampler& sample) {
    if (contours > 0 && picture.display.shows_one_channel(picture.layout.format))
        legend.contours = find_contours(picture, contours, detail, sample);
    if (legend.arrows) legend.is_light_under_arrows = light_under(*legend.arrows, picture, sample);
}

std::shared_ptr<const ArrowField> sample_arrows(const Picture& field, const Sampler& sample) {
    const Extent cells = points_for(field.layout.extent, arrows_along_longer_side);
    ArrowField arrows{cells.width, cells.height, sample(field, cell_middles(field.layout.extent, cells, 0)),
                      sample(field, cell_middles(field.layout.extent, cells, 1))};
    for (std::size_t i = 0; i < arrows.x.size(); ++i) {
        if (const double length = std::hypot(arrows.x[i], arrows.y[i]); std::isfinite(length))
            arrows.longest = std::max(arrows.longest, length);
    }
    return std::make_shared<const ArrowField>(std::move(arrows));
}

Axes with_ends(Axes axes, Extent extent) {
    if (axes.x.first == axes.x.last) axes.x = {0, 1.0 * extent.width, axes.x.label};
    if (axes.y.first == axes.y.last) axes.y = {0, 1.0 * extent.height, axes.y.label};
    return axes;
}

}  // namespace easel::figure
