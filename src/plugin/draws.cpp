#include "plugin/draws.h"

#include <algorithm>

#include "core/text.h"
#include "plugin/toml_table.h"

namespace easel::plugin {
namespace {

DrawSettings read_draw(const Value& value) {
    const Table table(value, {"points", "mesh", "colors", "count", "point_size", "blend"});
    const Value* points = table.find("points");
    const Value* mesh = table.find("mesh");
    const Value* positions = points != nullptr ? points : mesh;
    if (positions == nullptr || (points != nullptr && mesh != nullptr))
        fail_at(value.where, "a draw needs either points = \"BUFFER\" or mesh = \"BUFFER\"");
    DrawSettings draw{.primitive = mesh != nullptr ? Primitive::mesh : Primitive::points, .positions = *positions};
    table.read("colors", draw.colors);
    table.read("count", draw.count);
    table.read("point_size", draw.point_size);
    table.read("blend", draw.blend, {"none", "alpha", "add"});
    for (const char* key : {"count", "point_size"}) {
        if (const Value* given = table.find(key); given != nullptr && mesh != nullptr)
            fail_at(given->where, "\"{}\" is for points; a mesh is drawn whole, as triangles", key);
    }
    return draw;
}

int find_buffer(const Plan& plan, const Value& name) {
    if (name.kind != Value::Kind::text)
        fail_at(name.where, "\"{}\" is {}; it must be a buffer's name, in quotes", name.key, name.toml());
    if (const std::optional<int> found = plan.find_resource(name.text)) return *found;
    fail_at(name.where, "there is no buffer or input \"{}\"; {}", name.text, suggest(name.text, plan.resource_names()));
}

Formula one_number(Scope& scope, const Value& value) {
    const Formulas numbers = scope.compile(value);
    if (numbers.size() != 1) fail_at(value.where, "\"{}\" has {} numbers; it takes one", value.key, numbers.size());
    return numbers[0];
}

}  // namespace

std::vector<DrawSettings> read_draws(const Value& list) {
    if (list.kind != Value::Kind::list) fail_at(list.where, "write each draw under [[draws]], with two brackets");
    std::vector<DrawSettings> draws(list.items.size());
    std::ranges::transform(list.items, draws.begin(), read_draw);
    return draws;
}

Draw make_draw(const Plan& plan, Scope& scope, const DrawSettings& settings) {
    Draw draw{.positions = find_buffer(plan, settings.positions)};
    const std::size_t dimensions = plan.resources[draw.positions].size.size();
    if (settings.primitive == Primitive::mesh && dimensions != 2) {
        fail_at(settings.positions.where, "a mesh is a 2D buffer, and \"{}\" is {}D; give it size = [columns, rows]",
                settings.positions.text, dimensions);
    }
    if (settings.colors) draw.colors = find_buffer(plan, *settings.colors);
    if (settings.count) draw.count = one_number(scope, *settings.count);
    if (settings.point_size) draw.point_size = one_number(scope, *settings.point_size);
    return draw;
}

void settle_draws(Plan& plan) {
    const auto drop_warning = [&](const std::string& text) {
        std::erase_if(plan.warnings, [&](const std::string& warning) { return contains(warning, text); });
    };
    const auto check = [&](int resource, const Value& name, bool (*fits)(Format), std::string_view wanted) {
        const Format format = plan.resources[resource].format;
        if (!fits(format))
            fail_at(name.where, "\"{}\" is {}; {} must be {}", name.text, format.name(), name.key, wanted);
        drop_warning(fmt::format("no argument takes the input \"{}\"", name.text));
    };
    for (std::size_t i = 0; i < plan.draws.size(); ++i) {
        const Draw& draw = plan.draws[i];
        const DrawSettings& settings = plan.settings.draws[i];
        check(draw.positions, settings.positions, is_position, "rgb32f or rgba32f (float3 or float4), holding x, y, z");
        if (draw.colors && settings.colors)
            check(*draw.colors, *settings.colors, is_color, "rgb or rgba, of 8, 16, 16f or 32f");
        drop_warning("no pass writes the screen");
    }
}

}  // namespace easel::plugin
