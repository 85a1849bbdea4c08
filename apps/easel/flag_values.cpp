#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "flags.h"

namespace easel::app {
namespace {

using plugin::Value;

Value read_size(const std::string& text) {
    Value size = flag_value(lowercase(text), "size", "--size");
    const auto positive = [](const Value& item) { return item.kind == Value::Kind::integer && item.number >= 1; };
    if (size.items.size() != 2 || !std::ranges::all_of(size.items, positive))
        plugin::fail_at(size.where, "\"{}\" is not a size; write WIDTHxHEIGHT, as in 1280x720", text);
    return size;
}

Value read_input_setting(const std::string& name, const std::string& key, const std::string& text) {
    if (key == "file") fail<UsageError>("--input: give the file as {}={}", name, text);
    Value value{.kind = Value::Kind::text, .key = key, .text = text, .where = flag_named("--input")};
    if (key == "delimiter") {
        // A tab is hard to type in a shell.
        value.text = replace_all(text, "\\t", "\t");
        return value;
    }
    if (text != "true" && text != "false") return flag_value(text, key, value.where.source);
    return {.kind = Value::Kind::boolean, .key = key, .number = text == "true" ? 1.0 : 0.0, .where = value.where};
}

Value text_value(const std::string& text, const std::string& key, const std::string& flag) {
    return {.kind = Value::Kind::text, .key = key, .text = text, .where = flag_named(flag)};
}

Value read_axes(const SettingFlags& flags) {
    Value axes{.key = "axes", .where = flag_named("--axes")};
    if (!flags.axes.empty()) {
        const Value ends = flag_value(flags.axes, "axes", "--axes");
        if (ends.items.size() != 4 || !std::ranges::all_of(ends.items, &Value::is_number))
            plugin::fail_at(axes.where, "\"{}\" must be four numbers, X0,X1,Y0,Y1, as in 0,2,0,1", flags.axes);
        axes.items.push_back({Value::Kind::list, "x", 0, "", {ends.items[0], ends.items[1]}, axes.where});
        axes.items.push_back({Value::Kind::list, "y", 0, "", {ends.items[2], ends.items[3]}, axes.where});
    }
    if (!flags.x_label.empty()) axes.items.push_back(text_value(flags.x_label, "x_label", "--x-label"));
    if (!flags.y_label.empty()) axes.items.push_back(text_value(flags.y_label, "y_label", "--y-label"));
    return axes;
}

Value read_measures(const std::vector<std::string>& assignments) {
    Value measures{.key = "measures", .where = flag_named("--measure")};
    for (const std::string& assignment : assignments) {
        const auto [name, formula] = split_assignment(assignment, "--measure");
        const std::string key(trim(name));
        if (std::ranges::count(measures.items, key, &Value::key) > 0)
            plugin::fail_at(measures.where, "\"{}\" is given twice", key);
        measures.items.push_back(text_value(formula, key, "--measure"));
    }
    return measures;
}

void add_figure_keys(const SettingFlags& flags, std::vector<Value>& keys) {
    if (!flags.title.empty()) keys.push_back(text_value(flags.title, "title", "--title"));
    if (!flags.label.empty()) keys.push_back(text_value(flags.label, "label", "--label"));
    if (!flags.arrows.empty()) keys.push_back(text_value(flags.arrows, "arrows", "--arrows"));
    if (!flags.contours.empty()) keys.push_back(flag_value(flags.contours, "contours", "--contours"));
    if (flags.log)
        keys.push_back({.kind = Value::Kind::boolean, .key = "log", .number = 1, .where = flag_named("--log")});
    for (const Value& table : {read_axes(flags), read_measures(flags.measures)}) {
        if (!table.items.empty()) keys.push_back(table);
    }
}

}  // namespace

std::vector<std::pair<std::string, std::string>> figure_flags(const SettingFlags& flags) {
    std::vector<std::pair<std::string, std::string>> given{{"--title", flags.title},     {"--label", flags.label},
                                                           {"--axes", flags.axes},       {"--x-label", flags.x_label},
                                                           {"--y-label", flags.y_label}, {"--contours", flags.contours},
                                                           {"--arrows", flags.arrows}};
    std::erase_if(given, [](const auto& flag) { return flag.second.empty(); });
    if (flags.log) given.emplace_back("--log", "");
    return given;
}

bool is_input_setting(std::string_view text) { return contains(text.substr(0, text.find('=')), "."); }

plugin::Where flag_named(std::string flag) { return {.source = std::move(flag), .is_option = true}; }

std::pair<std::string, std::string> split_assignment(const std::string& text, const std::string& flag) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos || equals == 0)
        plugin::fail_at(flag_named(flag), "\"{}\" must be NAME=VALUE", text);
    return {text.substr(0, equals), text.substr(equals + 1)};
}

Value flag_value(std::string_view text, const std::string& key, const std::string& flag) {
    Value value{.kind = Value::Kind::text, .key = key, .text = std::string(text), .where = flag_named(flag)};
    const bool is_extent =
        contains(text, "x") && text.find_first_not_of("0123456789x") == std::string_view::npos && text != "x";
    if (is_extent || contains(text, ",")) {
        value.kind = Value::Kind::list;
        for (const std::string_view part : split(text, is_extent ? 'x' : ','))
            value.items.push_back(flag_value(part, key, flag));
    } else if (const std::optional<double> number = parse_number(text); number && std::isfinite(*number)) {
        value.kind = *number == std::floor(*number) ? Value::Kind::integer : Value::Kind::real;
        value.number = *number;
    }
    return value;
}

plugin::Overrides overrides_of(const SettingFlags& flags) {
    plugin::Overrides overrides{.include_folders = {flags.include_folders.begin(), flags.include_folders.end()},
                                .defines = flags.defines,
                                .flip = flags.flip,
                                .debug = flags.debug,
                                .specialize = flags.specialize};
    if (!flags.size.empty()) overrides.size = read_size(flags.size);
    try {
        if (!flags.format.empty()) overrides.format = Format::parse(flags.format);
    } catch (const Error& error) {
        fail<UsageError>("--format: {}", error.what());
    }
    if (!flags.kernel.empty()) overrides.kernel = {.text = flags.kernel, .where = flag_named("--kernel")};
    for (const std::string& name : flags.inits)
        overrides.inits.push_back({.text = name, .where = flag_named("--init")});
    for (const std::string& name : flags.calls)
        overrides.calls.push_back({.text = name, .where = flag_named("--call")});
    for (const std::string& file : flags.files)
        overrides.links.push_back({.text = file, .where = flag_named("the command line")});
    for (const std::string& name : flags.libraries)
        overrides.links.push_back({.text = name, .where = flag_named("-l")});
    if (!flags.range.empty())
        overrides.display_keys.push_back(flag_value(replace_all(flags.range, ":", ","), "range", "--range"));
    if (!flags.colormap.empty())
        overrides.display_keys.push_back(
            flag_value(flags.colormap == "gray" ? "grey" : flags.colormap, "colormap", "--colormap"));
    add_figure_keys(flags, overrides.display_keys);
    if (!flags.block.empty()) overrides.block = flag_value(flags.block, "block", "--block");
    if (!flags.grid.empty()) overrides.grid = flag_value(flags.grid, "grid", "--grid");
    for (const std::string& arg : flags.args) {
        const auto [name, binding] = split_assignment(arg, "--arg");
        overrides.args.push_back(flag_value(binding, name, "--arg"));
    }
    for (const std::string& input : flags.inputs) {
        const auto [name, file] = split_assignment(input, "--input");
        if (is_input_setting(input)) {
            const std::string resource = name.substr(0, name.find('.'));
            overrides.resource_keys[resource].push_back(
                read_input_setting(resource, name.substr(resource.size() + 1), file));
            continue;
        }
        if (file.empty()) fail<UsageError>("--input: \"{}\" names no file", input);
        overrides.inputs.push_back({name, flag_named("--input"), file});
    }
    return overrides;
}

void apply_set(const std::string& assignment, const plugin::Plan& plan, engine::FrameInput& input) {
    const plugin::Where flag = flag_named("--set");
    const auto [name, text] = split_assignment(assignment, flag.source);
    if (const plugin::Param* param = plan.find_param(name)) {
        input.params[name] = param->parse(text, flag);
    } else if (name == "view" && plan.reads_view()) {
        input.view = plugin::read_view(flag_value(text, name, flag.source));
    } else if (name == "camera" && plan.reads_camera()) {
        input.camera = plugin::read_camera_list(flag_value(text, name, flag.source));
    } else {
        plugin::fail_at(flag, "{}", plan.why_no_param(name));
    }
}

std::vector<std::string> changed_controls(const plugin::Plan& plan, const engine::FrameInput& input) {
    std::vector<std::string> assignments;
    for (const plugin::Param& param : plan.params) {
        const plugin::Numbers& value = engine::value_of(param, input.params);
        // Without its value, it might be a built-in again.
        const bool is_claimed = param.guessed && std::ranges::count(plan.settings.controls, param.name) > 0;
        if (!param.trigger && (value != param.initial || is_claimed))
            assignments.push_back(param.name + "=" + param.format(value));
    }
    const plugin::Param numbers;
    if (const auto& view = input.view; view && plan.reads_view())
        assignments.push_back("view=" + numbers.format({view->begin(), view->end()}));
    if (const auto& camera = input.camera; camera && plan.reads_camera()) {
        const auto [x, y, z] = camera->target;
        assignments.push_back("camera=" +
                              numbers.format({x, y, z, camera->distance, camera->yaw, camera->pitch, camera->fov}));
    }
    return assignments;
}

}  // namespace easel::app
