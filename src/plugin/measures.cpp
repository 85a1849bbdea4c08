#include "plugin/measures.h"

#include "core/text.h"

namespace easel::plugin {
namespace {

/// `sum(heat.y)` has the function `sum`, and `heat.y[2, 3]` the indices `2, 3`.
struct MeasureParts {
    std::string_view function;
    std::string_view buffer;
    std::optional<std::string_view> channel;
    std::optional<std::string_view> indices;
};

MeasureParts split_measure(std::string_view text, const Where& where) {
    text = trim(text);
    const std::size_t open = text.find_first_of("([");
    MeasureParts parts;
    if (open != std::string_view::npos && text.back() == (text[open] == '(' ? ')' : ']')) {
        const std::string_view before = trim(text.substr(0, open));
        const std::string_view within = trim(text.substr(open + 1, text.size() - open - 2));
        parts = text[open] == '(' ? MeasureParts{before, within} : MeasureParts{"", before, {}, within};
    }
    const auto fits = [](char c) { return is_word_char(c) || c == '.'; };
    if (parts.buffer.empty() || !std::ranges::all_of(parts.buffer, fits)) {
        fail_at(where,
                "{} is not a measure; write sum, mean, min, max or rms of one buffer, as in sum(heat), or one "
                "element, as in heat[20, 10] or flow.x[20, 10]",
                toml_quote(text));
    }
    if (const std::size_t dot = parts.buffer.find('.'); dot != std::string_view::npos) {
        parts.channel = parts.buffer.substr(dot + 1);
        parts.buffer = parts.buffer.substr(0, dot);
    }
    return parts;
}

void check_measure_name(const Value& value) {
    if (value.key.empty() || !std::ranges::all_of(value.key, is_word_char))
        fail_at(value.where, "{} cannot name a measure; use letters, digits and _", toml_quote(value.key));
    if (value.key == "frame" || value.key == "time")
        fail_at(value.where, "\"{}\" cannot name a measure, as a CSV file has that column already", value.key);
}

int channel_of(const Measure& measure, Format format) {
    const MeasureParts parts = split_measure(measure.formula, measure.where);
    if (format.channels > 4)
        fail_at(measure.where, "\"{}\" holds structs, not numbers, so it cannot be measured", parts.buffer);
    if (!parts.channel && format.channels == 1) return 0;
    if (parts.channel == "norm") return Measure::norm;
    std::vector<std::string> names;
    for (int channel = 0; channel < format.channels; ++channel) {
        const std::string_view color = format.encoding == Encoding::normalized_bgr ? "bgra" : "rgba";
        const std::string_view axis = std::string_view("xyzw").substr(channel, 1);
        if (parts.channel == axis || parts.channel == color.substr(channel, 1)) return channel;
        names.push_back(fmt::format("{}.{}", parts.buffer, axis));
    }
    fail_at(measure.where, "\"{0}\" is {1}; measure {2} or {0}.norm", parts.buffer, format.name(), join(names));
}

}  // namespace

Measure make_measure(const Plan& plan, Scope& scope, const Value& value) {
    check_measure_name(value);
    if (plan.measures.size() == most_measures) fail_at(value.where, "there may be {} measures at most", most_measures);
    const MeasureParts parts = split_measure(as_text(value), value.where);
    const std::optional<int> resource = plan.find_resource(parts.buffer);
    if (!resource) {
        fail_at(value.where, "there is no buffer \"{}\" to measure; {}", parts.buffer,
                suggest(parts.buffer, plan.resource_names()));
    }
    Measure measure{value.key, value.text, value.where, Measure::Kind::element, *resource};
    if (!parts.indices) {
        const std::vector<std::string> functions{"sum", "mean", "min", "max", "rms"};
        const auto found = std::ranges::find(functions, parts.function);
        if (found == functions.end())
            fail_at(value.where, "\"{}\" is not a kind of measure; use {}", parts.function, join(functions));
        measure.kind = static_cast<Measure::Kind>(found - functions.begin());
        return measure;
    }
    Value list{.kind = Value::Kind::list, .key = value.key, .where = value.where};
    for (const std::string_view index : split(*parts.indices, ','))
        list.items.push_back({Value::Kind::text, value.key, 0, std::string(index), {}, value.where});
    measure.at = scope.compile(list);
    if (const std::size_t dimensions = plan.resources[*resource].size.size(); measure.at.size() != dimensions) {
        fail_at(value.where, "\"{}\" is {}D, so its elements are named like {}[{}]", parts.buffer, dimensions,
                parts.buffer, std::string_view("x, y, z").substr(0, 3 * dimensions - 2));
    }
    return measure;
}

void settle_measures(Plan& plan) {
    for (Measure& measure : plan.measures)
        measure.channel = channel_of(measure, plan.resources[measure.resource].format);
}

}  // namespace easel::plugin
