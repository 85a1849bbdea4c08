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

Offer plugin_offer(engine::Engine& engine, int resource, const figure::Sampler& sample) {
    const plugin::Plan& plan = engine.plugin()->plan;
    if (engine.layout(resource).format.channels > 4) resource = 0;
    // The label and the contours are about the screen's values. A buffer may lie over the same ground.
    figure::Legend legend = plugin_legend(engine, resource, sample);
    if (resource != 0) legend = {plan.resources[resource].settings.name, legend.axes};
    Offer offered{.name = plan.resources[resource].settings.name,
                  .picture = resource == 0 ? engine.picture() : engine.contents(resource),
                  .may_fold = resource != 0,
                  .legend = std::move(legend),
                  .contours = resource == 0 ? plan.settings.figure.contours : 0,
                  .has_own_arrows = plan.arrows == resource};
    offered.picture.display.flip = plan.settings.display.flip;
    offered.fits_range =
        offered.picture.layout.format.encoding == Encoding::plain && (resource != 0 || plan.auto_range);
    return offered;
}

}  // namespace easel::source
