#include "report.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/text.h"
#include "figure_text.h"

namespace easel::bench {
namespace {

using app::json_of;
using Rule = Target::Rule;

std::string side_text(const Measured& side, std::string_view unit, std::string_view label) {
    std::string text = fmt::format("  {:40} {}\n", text_of(side.figure, unit), label);
    if (side.check)
        text += fmt::format("  {:40} {}: {}\n", "", side.check->passed ? "right" : "WRONG", side.check->detail);
    return text;
}

std::string comparison(const Row& row, const Result& result) {
    const double ours = result.ours.figure.median;
    const double baseline = result.baseline ? result.baseline->figure.median : 0;
    const double target = row.target.value;
    switch (row.target.rule) {
        case Rule::speedup: return fmt::format("{:.3f}x as fast; the target is {}x or more", baseline / ours, target);
        case Rule::within: return fmt::format("{:.3f}x as long; the target is {}x or less", ours / baseline, target);
        case Rule::margin:
            return fmt::format("{:+.0f} {}; the target is +{} or less", ours - baseline, row.unit, target);
        case Rule::limit: return fmt::format("the target is {} {} or less", target, row.unit);
        case Rule::none: break;
    }
    return result.baseline ? fmt::format("{:.3f}x as fast", baseline / ours) : "";
}

Json json_of(const Measured& side) {
    Json json = json_of(side.figure);
    json["check"] = side.check ? Json{{"passed", side.check->passed}, {"detail", side.check->detail}} : Json();
    return json;
}

}  // namespace

std::string_view name_of(Status status) {
    constexpr std::array<std::string_view, 6> names{"measured", "met", "missed", "wrong", "failed", "skipped"};
    return names[static_cast<std::size_t>(status)];
}

std::string as_text(const Outcome& outcome) {
    const Row& row = outcome.row;
    std::string text = fmt::format("{:9}{}: {}\n", name_of(outcome.status), row.id, row.title);
    const auto add_line = [&](const std::string& line) {
        if (!line.empty()) text += fmt::format("{:9}{}\n", "", line);
    };
    add_line(outcome.reason);
    if (const std::optional<Result>& result = outcome.result) {
        text += side_text(result->ours, row.unit, "easel, on " + outcome.device);
        if (result->baseline) text += side_text(*result->baseline, row.unit, row.baseline);
        add_line(comparison(row, *result));
        add_line(result->note);
    }
    return text;
}

std::string as_json(const Outcome& outcome) {
    constexpr std::array rules{"", "speedup", "within", "margin", "limit"};
    const Row& row = outcome.row;
    Json json{{"id", row.id}, {"title", row.title}, {"status", name_of(outcome.status)}, {"unit", row.unit}};
    json["target"] = row.target.rule == Rule::none ? Json()
                                                   : Json{{"rule", rules[static_cast<std::size_t>(row.target.rule)]},
                                                          {"value", row.target.value}};
    if (const std::optional<Result>& result = outcome.result) {
        json["device"] = outcome.device;
        json["ours"] = json_of(result->ours);
        if (result->baseline) {
            json["baseline"] = json_of(*result->baseline);
            json["baseline"]["title"] = row.baseline;
            json["speedup"] = result->baseline->figure.median / result->ours.figure.median;
        }
        json["note"] = result->note;
    }
    if (!outcome.reason.empty()) json["reason"] = outcome.reason;
    return dump(json, -1);
}

}  // namespace easel::bench
