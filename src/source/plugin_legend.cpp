#include "source/plugin_legend.h"

#include "figure/ticks.h"

namespace easel::source {
namespace {

/// An axis gives the ends of the view as it starts; without ends, it has the view's own numbers.
Axis following_view(const Axis& axis, ValueRange home, ValueRange shown) {
    if (axis.first == axis.last) return {shown.low, shown.high, axis.label};
    const auto moved = [&](double end) { return std::lerp(axis.first, axis.last, figure::fraction_of(end, home)); };
    return {moved(shown.low), moved(shown.high), axis.label};
}

}  // namespace

figure::Legend plugin_legend(engine::Engine& engine, int resource, const figure::Sampler& sample, bool needs_axes) {
    const plugin::Plan& plan = engine.plugin()->plan;
    const plugin::FigureSettings& settings = plan.settings.figure;
    figure::Legend legend{.label = settings.label};
    const bool is_flat = engine.layout(resource).dimensions >= 2 && (resource != 0 || !plan.reads_camera());
    if (!is_flat) return legend;
    if (settings.axes || needs_axes) legend.axes = settings.axes.value_or(Axes{});
    if (legend.axes && resource == 0 && plan.reads_view()) {
        const plugin::View& home = plan.settings.view;
        const std::span<const double> shown = engine.storage().slots().subspan(plugin::slot::view);
        legend.axes = {following_view(legend.axes->x, {home[0], home[2]}, {shown[0], shown[2]}),
                       following_view(legend.axes->y, {home[1], home[3]}, {shown[1], shown[3]})};
    }
    if (plan.arrows) legend.arrows = figure::sample_arrows(engine.contents(*plan.arrows), sample);
    return legend;
}

}  // namespace easel::source
