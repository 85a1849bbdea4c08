#include "source/preset.h"

#include <algorithm>

#include "core/files.h"
#include "core/text.h"
#include "io/note.h"
#include "plugin/toml_table.h"

namespace easel::source {
namespace {

using plugin::Value;

/// The key that tells a preset from any other TOML file, and gives its format's version.
constexpr std::string_view version_key = "easel_preset";

std::string toml_number(double number) {
    // TOML's integers stop at 2^63.
    return std::abs(number) < 1e15 ? fmt::format("{}", number) : fmt::format("{:.17e}", number);
}

std::string toml_list(std::span<const double> numbers) {
    std::vector<std::string> parts(numbers.size());
    std::ranges::transform(numbers, parts.begin(), toml_number);
    return "[" + join(parts) + "]";
}

std::string toml_value(const plugin::Param& param, const plugin::Numbers& value) {
    if (!param.choices.empty()) return plugin::toml_quote(param.format(value));
    if (value.size() > 1) return toml_list(value);
    return param.is_bool ? param.format(value) : toml_number(value[0]);
}

plugin::Numbers read_value(const plugin::Param& param, const Value& value) {
    if (value.kind == Value::Kind::text) return param.parse(value.text, value.where);
    plugin::Numbers numbers =
        value.kind == Value::Kind::boolean ? plugin::Numbers{value.number} : plugin::as_numbers(value);
    if (const std::string why = param.objection(numbers); !why.empty()) plugin::fail_at(value.where, "{}", why);
    return numbers;
}

std::string read_preset(const fs::path& file) {
    const std::optional<std::string> note = io::read_note(file);
    if (note && note->empty()) {
        fail("{} records no parameters; only pictures that `easel render` saved do, and editors may drop them",
             shown_path(file));
    }
    if (note) return *note;
    // Only the start is read, as a video may be vast.
    if (std::ranges::count(start_of_file(file, 64), '\0') > 0)
        fail("{} is neither a preset in UTF-8 nor a picture; videos record no parameters", shown_path(file));
    return read_file(file, std::size_t{1} << 20U);
}

Value parse_preset(const fs::path& file) {
    return plugin::parse_toml(without_bom(read_preset(file)), shown_path(file));
}

const Value* find_key(const Value& table, std::string_view key) {
    const auto found = std::ranges::find(table.items, key, &Value::key);
    return found == table.items.end() ? nullptr : &*found;
}

}  // namespace

// A picture may hold a preset, but is not one.
bool is_preset(std::string_view text) { return contains(text, version_key) && std::ranges::count(text, '\0') == 0; }

std::string preset_text(const Description& of, const engine::FrameInput& input) {
    std::string text = fmt::format("{} = {}\n", version_key, preset_version);
    if (of.reads_view) text += fmt::format("view = {}\n", toml_list(input.view.value_or(of.view)));
    if (of.reads_camera) {
        const Orbit camera = input.camera.value_or(of.camera);
        text += fmt::format("camera = {{ target = {}, distance = {}, yaw = {}, pitch = {}, fov = {} }}\n",
                            toml_list(camera.target), toml_number(camera.distance), toml_number(camera.yaw),
                            toml_number(camera.pitch), toml_number(camera.fov));
    }
    text += "\n[params]\n";
    for (const plugin::Param& param : of.params) {
        if (!param.trigger)
            text += fmt::format("{} = {}\n", param.name, toml_value(param, engine::value_of(param, input.params)));
    }
    return text;
}

std::vector<std::string> apply_preset(std::string_view text, const std::string& file, const Description& of,
                                      engine::FrameInput& input) {
    const Value document = plugin::parse_toml(without_bom(text), file);
    const Value* version = find_key(document, version_key);
    if (version == nullptr)
        plugin::fail_at({file}, "this is not a preset: it lacks the line {} = {}", version_key, preset_version);
    if (plugin::as_integer(*version, 1, 1 << 30) > preset_version) {
        plugin::fail_at(version->where, "this preset is version {}, and this easel reads up to {}; update it",
                        version->number, preset_version);
    }
    const plugin::Table table(document, {std::string(version_key), "view", "camera", "params", "render"});
    engine::FrameInput next = input;
    next.params.clear();
    next.view.reset();
    next.camera.reset();
    if (const Value* view = table.find("view")) next.view = plugin::read_view(*view);
    if (const Value* camera = table.find("camera")) next.camera = plugin::read_camera(*camera);
    std::vector<std::string> warnings;
    if (const Value* params = table.find("params")) {
        for (const Value& item : plugin::as_table(*params)) {
            if (const plugin::Param* param = of.find_param(item.key)) {
                next.params[item.key] = read_value(*param, item);
            } else {
                warnings.push_back(fmt::format("{}: the plugin has no parameter \"{}\", so it is skipped; {}",
                                               item.where.text(), item.key, suggest(item.key, of.param_names())));
            }
        }
    }
    const Value* render = table.find("render");
    if (const Value* code = render != nullptr ? find_key(*render, "code") : nullptr;
        code != nullptr && code->text != of.code_hash) {
        warnings.push_back(fmt::format(
            "{} was made with other code: the plugin or a header differs, so the picture may differ too", file));
    }
    input = std::move(next);
    return warnings;
}

std::vector<std::string> apply_preset(const fs::path& file, const Description& of, engine::FrameInput& input) {
    return apply_preset(read_preset(file), shown_path(file), of, input);
}

std::vector<std::string> params_of_preset(const fs::path& file) {
    std::vector<std::string> names;
    try {
        const Value document = parse_preset(file);
        if (const Value* params = find_key(document, "params"))
            std::ranges::transform(params->items, std::back_inserter(names), &Value::key);
    } catch (const Error&) {
        return {};
    }
    return names;
}

std::optional<std::string> plugin_of_preset(const fs::path& file) {
    const Value document = parse_preset(file);
    const Value* render = find_key(document, "render");
    const Value* named = render != nullptr ? find_key(*render, "plugin") : nullptr;
    if (named == nullptr) return std::nullopt;
    const fs::path name = plugin::as_text(*named);
    if (!name.has_extension() && !name.has_parent_path()) return name.string();
    for (const fs::path& place : {name, file.parent_path() / name, file.parent_path() / name.filename()}) {
        if (std::error_code ignored; fs::exists(place, ignored)) return place;
    }
    fail("{} was made with {}, which is not here; name the plugin", shown_path(file),
         plugin::toml_quote(name.string()));
}

void check_preset_place(const fs::path& file) {
    std::error_code ignored;
    if (fs::is_regular_file(file, ignored) && fs::file_size(file, ignored) > 0 && !is_preset(read_file(file))) {
        fail("{} exists and is not a preset; choose another name", shown_path(file));
    }
    check_writable(file);
}

void save_preset(const fs::path& file, const Description& of, const engine::FrameInput& input) {
    check_preset_place(file);
    write_file(file, preset_text(of, input));
}

fs::path preset_folder(const std::string& name) { return config_folder() / "presets" / name; }

}  // namespace easel::source
