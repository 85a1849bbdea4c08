#include "plugin/overrides.h"

#include <algorithm>
#include <cmath>

#include "core/files.h"
#include "core/text.h"
#include "plugin/toml_table.h"

namespace easel::plugin {
namespace {

Value read_size(const std::string& text) {
    Value size = flag_value(lowercase(text), "size", "--size");
    const auto positive = [](const Value& item) { return item.kind == Value::Kind::integer && item.number >= 1; };
    if (size.items.size() != 2 || !std::ranges::all_of(size.items, positive)) {
        fail_at(size.where, "\"{}\" is not a size; write WIDTHxHEIGHT, as in 1280x720", text);
    }
    return size;
}

void set_input(const std::string& assignment, Settings& settings) {
    const auto [name, file] = split_assignment(assignment, "--input");
    if (file.empty()) fail_at({"--input"}, "\"{}\" names no file", assignment);
    auto found = std::ranges::find(settings.resources, name, &ResourceSettings::name);
    if (found == settings.resources.end() || found->role == Role::screen) {
        check_new_name(settings, name, {"--input"});
        found = settings.resources.insert(settings.resources.end(),
                                          {.name = name, .role = Role::input, .where = {"--input"}});
    }
    found->file = fs::absolute(file).lexically_normal();
}

}  // namespace

std::pair<std::string, std::string> split_assignment(const std::string& text, const std::string& flag) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos || equals == 0) fail_at({flag}, "\"{}\" must be NAME=VALUE", text);
    return {text.substr(0, equals), text.substr(equals + 1)};
}

Value flag_value(std::string_view text, const std::string& key, const std::string& flag) {
    Value value{.kind = Value::Kind::text, .key = key, .text = std::string(text), .where = {flag}};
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

void apply(const Overrides& overrides, Settings& settings) {
    if (!overrides.size.empty()) settings.resources[0].size = read_size(overrides.size);
    if (!overrides.format.empty()) {
        try {
            settings.resources[0].format = Format::parse(overrides.format);
        } catch (const Error& error) {
            fail_at({"--format"}, "{}", error.what());
        }
    }
    if (!overrides.kernel.empty()) {
        if (settings.passes.size() > 1) {
            fail_at({"--kernel"}, "this plugin has {} passes, and the flag can only stand for one",
                    settings.passes.size());
        }
        settings.passes[0].kernels = {overrides.kernel};
        settings.passes[0].kernel_is_from_flag = true;
    }
    for (PassSettings& pass : settings.passes) {
        if (pass.target != "screen") continue;
        if (!overrides.block.empty()) pass.block = flag_value(overrides.block, "block", "--block");
        if (!overrides.grid.empty()) pass.grid = flag_value(overrides.grid, "grid", "--grid");
    }
    for (const std::string& arg : overrides.args) {
        const auto [name, binding] = split_assignment(arg, "--arg");
        std::erase_if(settings.flag_args, [&key = name](const Value& earlier) { return earlier.key == key; });
        settings.flag_args.push_back(flag_value(binding, name, "--arg"));
    }
    for (const std::string& input : overrides.inputs) set_input(input, settings);
    Code& code = settings.code;
    for (const std::string& folder : overrides.include_folders)
        code.include_folders.push_back(fs::absolute(folder).lexically_normal());
    for (const std::string& define : overrides.defines) {
        const auto name_of = [](std::string_view text) { return text.substr(0, text.find('=')); };
        std::erase_if(code.defines, [&](const std::string& earlier) { return name_of(earlier) == name_of(define); });
        code.defines.push_back(define);
    }
    code.debug = overrides.debug;
    settings.display.flip = settings.display.flip || overrides.flip;
}

}  // namespace easel::plugin
