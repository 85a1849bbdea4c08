#include "bench/report.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/text.h"

namespace easel::bench {
namespace {

using Json = nlohmann::ordered_json;
using Rule = Target::Rule;

std::string number(double value) {
    const double size = std::abs(value);
    if (value == std::round(value) || size >= 1000) return fmt::format("{:.0f}", value);
    return fmt::format("{:.{}f}", value, size >= 10 ? 1 : 2);
}

std::string text_of(const Figure& figure, std::string_view unit) {
    std::string median = fmt::format("{:>9} {}", number(figure.median), unit);
    if (figure.count == 1) return median;
    return fmt::format("{} ({} to {}, n={})", median, number(figure.low), number(figure.high), figure.count);
}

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

Json json_of(const Figure& figure) {
    return {{"median", figure.median}, {"p10", figure.low}, {"p90", figure.high}, {"count", figure.count}};
}

Json json_of(const Measured& side) {
    Json json = json_of(side.figure);
    json["check"] = side.check ? Json{{"passed", side.check->passed}, {"detail", side.check->detail}} : Json();
    return json;
}

std::string dump(const Json& json, int indent) { return json.dump(indent, ' ', false, Json::error_handler_t::replace); }

std::string launch_text(const LaunchProfile& launch) {
    std::string text = fmt::format("    {}: grid {}, block {}", launch.kernel, plugin::to_string(launch.shape.grid),
                                   plugin::to_string(launch.shape.block));
    if (launch.shape.shared_bytes > 0) text += fmt::format(", {} shared bytes", launch.shape.shared_bytes);
    if (launch.usage)
        text +=
            fmt::format(", {} registers, {:.0f}% occupancy", launch.usage->registers, 100 * launch.usage->occupancy);
    return text + "\n";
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

std::string as_text(const Profile& profile) {
    std::string text = fmt::format("{} on {}, {} {}\n", profile.plugin, profile.device,
                                   to_string(profile.screen.extent), profile.screen.format.name());
    const auto add_line = [&](const std::string& label, const Figure& figure) {
        text += fmt::format("{:32} {}\n", label, text_of(figure, "us"));
    };
    for (const PassProfile& pass : profile.passes) {
        add_line(fmt::format("  {}{}", pass.name, pass.once ? " (once)" : ""), pass.time_us);
        for (const LaunchProfile& launch : pass.launches) text += launch_text(launch);
    }
    add_line("frame, on the device", profile.device_us);
    add_line("frame, queued and waited for", profile.wall_us);
    return text + fmt::format("Medians, with the 10th to 90th percentiles, after {} frames of warm-up.\n",
                              profile.warm_up_frames);
}

std::string as_json(const Profile& profile) {
    Json passes = Json::array();
    for (const PassProfile& pass : profile.passes) {
        Json launches = Json::array();
        for (const auto& [kernel, shape, usage] : pass.launches) {
            launches.push_back({{"kernel", kernel},
                                {"grid", shape.grid},
                                {"block", shape.block},
                                {"shared_bytes", shape.shared_bytes},
                                {"registers", usage ? Json(usage->registers) : Json()},
                                {"occupancy", usage ? Json(usage->occupancy) : Json()}});
        }
        passes.push_back(
            {{"name", pass.name}, {"once", pass.once}, {"time_us", json_of(pass.time_us)}, {"launches", launches}});
    }
    const Json json{{"version", json_version},
                    {"plugin", profile.plugin},
                    {"device", profile.device},
                    {"size", {profile.screen.extent.width, profile.screen.extent.height}},
                    {"format", profile.screen.format.name()},
                    {"warm_up_frames", profile.warm_up_frames},
                    {"device_us", json_of(profile.device_us)},
                    {"wall_us", json_of(profile.wall_us)},
                    {"passes", passes}};
    return dump(json, 2) + "\n";
}

}  // namespace easel::bench
