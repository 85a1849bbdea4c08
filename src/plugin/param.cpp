#include "plugin/param.h"

#include <algorithm>
#include <cmath>

#include "core/numbers.h"
#include "core/text.h"
#include "plugin/toml_table.h"

namespace easel::plugin {
namespace {

using Kind = Value::Kind;

void read_default(const Value& value, Param& param) {
    if (value.kind == Kind::boolean) {
        param.is_bool = true;
        param.initial = {value.number};
    } else if (value.kind == Kind::text && !param.choices.empty()) {
        param.initial = {static_cast<double>(as_choice(value, param.choices))};
    } else {
        param.initial = as_numbers(value);
        if (param.initial.empty() || param.initial.size() > 16) {
            fail_at(value.where, "parameter \"{}\" has {} components; it may have 1 to 16", param.name,
                    param.initial.size());
        }
        const auto is_real = [](const Value& item) { return item.kind == Kind::real; };
        if (!is_real(value) && std::ranges::none_of(value.items, is_real)) param.scalar = Scalar::i32;
    }
}

}  // namespace

std::string Param::objection(const Numbers& value) const {
    if (value.size() != initial.size()) {
        return fmt::format("parameter \"{}\" has {} component{}, not {}", name, initial.size(),
                           initial.size() == 1 ? "" : "s", value.size());
    }
    const ScalarRange limits = is_bool ? ScalarRange{0, 1} : range_of(scalar);
    const double low = std::max(min.value_or(limits.lowest), limits.lowest);
    const double high = std::min(max.value_or(limits.highest), limits.highest);
    for (const double number : value) {
        if (!(number >= low && number <= high)) {
            return fmt::format("parameter \"{}\" is {}; its range is {:.10g} to {:.10g}", name, number, low, high);
        }
        if ((is_bool || !is_float(scalar)) && number != std::floor(number)) {
            return fmt::format("parameter \"{}\" is {}; it must be a whole number", name, number);
        }
    }
    return "";
}

Numbers Param::parse(std::string_view text, const Where& place) const {
    if (const auto choice = std::ranges::find(choices, text); choice != choices.end()) {
        return {static_cast<double>(choice - choices.begin())};
    }
    if (text == "true" || text == "false") text = text == "true" ? "1" : "0";
    Numbers value;
    for (const std::string_view part : split(text, ',')) {
        const std::optional<double> number = parse_number(part);
        if (!number) {
            fail_at(place, "parameter \"{}\" cannot be \"{}\"; {}", name, text,
                    choices.empty() ? "write numbers, as in 0.5 or 1,2" : suggest(text, choices));
        }
        value.push_back(*number);
    }
    if (value.size() == 1) value.assign(initial.size(), double{value[0]});
    if (const std::string why = objection(value); !why.empty()) fail_at(place, "{}", why);
    return value;
}

std::string Param::format(const Numbers& value) const {
    if (!choices.empty()) return choices.at(static_cast<std::size_t>(value[0]));
    if (is_bool && value.size() == 1) return value[0] != 0 ? "true" : "false";
    std::vector<std::string> parts;
    for (const double number : value) parts.push_back(fmt::format("{}", number));
    return join(parts, ",");
}

Param read_param(const Value& value) {
    Param param{.name = value.key, .where = value.where};
    if (value.kind != Kind::table) {
        read_default(value, param);
        return param;
    }
    const Table table(value, {"default", "min", "max", "step", "log", "choices", "color", "group", "help", "trigger"});
    table.read("min", param.min);
    table.read("max", param.max);
    table.read("step", param.step);
    table.read("log", param.log);
    table.read("choices", param.choices);
    table.read("color", param.color);
    table.read("group", param.group);
    table.read("help", param.help);
    table.read("trigger", param.trigger);
    if (const Value* initial = table.find("default")) {
        read_default(*initial, param);
    } else if (param.min || param.trigger || !param.choices.empty()) {
        param.initial = {param.min.value_or(0)};
    } else {
        fail_at(value.where, "parameter \"{}\" needs a default", param.name);
    }
    for (const char* key : {"min", "max", "step"}) {
        if (const Value* bound = table.find(key); bound != nullptr && bound->kind == Kind::real)
            param.scalar = Scalar::f32;
    }
    param.is_bool = param.is_bool || param.trigger;
    if (!param.choices.empty()) {
        param.scalar = Scalar::i32;
        param.min = 0;
        param.max = static_cast<double>(param.choices.size() - 1);
    }
    if (param.min && param.max && *param.min > *param.max) {
        fail_at(value.where, "parameter \"{}\" has min {} above max {}", param.name, *param.min, *param.max);
    }
    if (param.step.value_or(1) <= 0) fail_at(value.where, "parameter \"{}\" needs a step above 0", param.name);
    if (param.log && param.min.value_or(0) <= 0)
        fail_at(value.where, "parameter \"{}\" is logarithmic, so it needs a min above 0", param.name);
    return param;
}

}  // namespace easel::plugin
