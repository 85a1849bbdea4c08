#include "plugin/display_settings.h"

#include "core/text.h"

namespace easel::plugin {
namespace {

void read_range(const Table& table, Settings& settings) {
    Display& display = settings.display;
    const Value* range = table.find("range");
    settings.range_given = range != nullptr;
    // The default range starts at zero, which has no logarithm.
    settings.auto_range = display.log;
    if (range == nullptr) return;
    display.symmetric = range->kind == Value::Kind::text && range->text == "symmetric";
    settings.auto_range = display.symmetric || (range->kind == Value::Kind::text && range->text == "auto");
    if (display.log && display.symmetric)
        fail_at(range->where, "a symmetric range includes zero, so it cannot be logarithmic");
    if (settings.auto_range) return;
    const Numbers ends = range->kind == Value::Kind::list ? as_numbers(*range) : Numbers{};
    if (ends.size() != 2 || static_cast<float>(ends[0]) == static_cast<float>(ends[1])) {
        fail_at(range->where,
                "\"range\" is {}; it must be \"auto\", \"symmetric\" or two different numbers, as in [0, 1]",
                range->toml());
    }
    if (display.log && std::min(ends[0], ends[1]) <= 0)
        fail_at(range->where, "\"range\" is {}; a logarithmic one must be above zero, or \"auto\"", range->toml());
    display.range = {ends[0], ends[1]};
}

Axis read_axis(const Table& table, const std::string& key) {
    Axis axis;
    table.read(key + "_label", axis.label);
    const Value* given = table.find(key);
    if (given == nullptr) return axis;
    const Numbers ends = given->kind == Value::Kind::list ? as_numbers(*given) : Numbers{};
    if (ends.size() != 2 || ends[0] == ends[1] || !std::isfinite(ends[1] - ends[0]))
        fail_at(given->where, "the axis \"{}\" is {}; it must be two different numbers, as in [0, 1]", key,
                given->toml());
    return {ends[0], ends[1], axis.label};
}

}  // namespace

void read_display(const Table& table, Settings& settings) {
    Display& display = settings.display;
    table.read("title", settings.title);
    table.read("flip", display.flip);
    table.read("alpha", display.alpha);
    table.read("tonemap", display.tonemap, {"none", "srgb", "reinhard", "aces"});
    table.read("colormap", display.colormap, {colormap_names.begin(), colormap_names.end()});
    table.read("log", display.log);
    read_range(table, settings);

    FigureSettings& figure = settings.figure;
    table.read("label", figure.label);
    if (const Value* axes = table.find("axes")) {
        const Table both(*axes, {"x", "y", "x_label", "y_label"});
        figure.axes = {read_axis(both, "x"), read_axis(both, "y")};
    }
    if (const Value* contours = table.find("contours")) figure.contours = as_integer(*contours, 0, most_contours);
    table.read("arrows", figure.arrows);
    if (const Value* measures = table.find("measures")) settings.measures = as_table(*measures);
}

void settle_figure(Plan& plan) {
    const FigureSettings& figure = plan.settings.figure;
    if (!figure.arrows) return;
    const std::string& name = as_text(*figure.arrows);
    plan.arrows = plan.find_resource(name);
    if (!plan.arrows)
        fail_at(figure.arrows->where, "there is no buffer \"{}\"; {}", name, suggest(name, plan.resource_names()));
    const Resource& field = plan.resources[*plan.arrows];
    if (field.format.channels != 2 || field.size.size() != 2) {
        fail_at(figure.arrows->where,
                "\"{}\" is a {}D buffer of {}; arrows need a 2D one of two channels, such as rg32f", name,
                field.size.size(), field.format.name());
    }
}

}  // namespace easel::plugin
