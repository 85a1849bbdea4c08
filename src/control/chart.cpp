#include "control/chart.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "figure/annotation.h"

namespace easel::control {
namespace {

constexpr figure::Color grid_color = 0x18FFFFFFU;
constexpr figure::Color tick_color = 0xFFA1938CU;
constexpr figure::Color curve_color = 0xFFF09C60U;
constexpr figure::Color band_color = 0x50F09C60U;

void draw_chart(Chart& chart, const source::Series& series) {
    const figure::Ticks across = figure::ticks_of(chart.x, 4);
    const figure::Ticks up = figure::ticks_of(chart.y, 4, series.is_log);
    figure::Drawing& drawing = chart.drawing;
    figure::add_axes(across, up, {.ink = tick_color}, drawing);
    for (const figure::Tick& tick : up.all)
        drawing.strokes.push_back({{{0, 1 - tick.fraction}, {1, 1 - tick.fraction}}, grid_color, figure::rule_width});

    figure::Stroke curve{{}, curve_color, 1.3 * figure::rule_width};
    const double reach = 0.5 / static_cast<double>(chart.points.size() + 1);
    for (const Chart::Point& point : chart.points) {
        curve.points.push_back({point.x, 1 - point.mean});
        if (point.greatest - point.least > 0.01)
            drawing.boxes.push_back(
                {{point.x - reach, 1 - point.greatest}, {point.x + reach, 1 - point.least}, {band_color}});
    }
    const figure::Place end{curve.points.back()[0], curve.points.back()[1]};
    drawing.boxes.push_back({end.moved(-0.12, -0.12), end.moved(0.12, 0.12), {curve_color}});
    drawing.strokes.push_back(std::move(curve));

    chart.caption = across.labelled(series.x_label.empty() && !across.factor.empty() ? "x" : series.x_label);
    if (!up.factor.empty())
        chart.caption = up.labelled(series.label) + (chart.caption.empty() ? "" : " against " + chart.caption);
}

}  // namespace

Chart chart_of(const source::Series& series) {
    Chart chart{.latest = series.is_empty() ? "" : fmt::format("{:.6g}", series.latest())};
    const std::vector<source::Series::Bin>& bins = series.bins();
    double low = INFINITY;
    double high = -INFINITY;
    for (const source::Series::Bin& bin : bins) {
        for (const double value : {bin.least, bin.mean, bin.greatest}) {
            if (series.is_log && value <= 0) continue;
            low = std::min(low, value);
            high = std::max(high, value);
        }
    }
    if (low > high) return chart;

    chart.x = {bins.front().first_x, bins.back().last_x};
    chart.y = {low, high};
    const auto height_of = [&](double value) {
        return value < low ? 0 : figure::fraction_of(value, chart.y, series.is_log);
    };
    for (const source::Series::Bin& bin : bins) {
        chart.points.push_back({figure::fraction_of(bin.first_x / 2 + bin.last_x / 2, chart.x), height_of(bin.least),
                                height_of(bin.mean), height_of(bin.greatest)});
    }
    draw_chart(chart, series);
    return chart;
}

}  // namespace easel::control
