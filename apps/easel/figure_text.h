// Figures as `easel bench` prints them.
#pragma once

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/fail.h"
#include "figure.h"

namespace easel::app {

using Json = nlohmann::ordered_json;

/// Grows when a key of the JSON changes its meaning or goes; new keys leave it alone.
inline constexpr int json_version = 1;

inline std::string number(double value) {
    const double size = std::abs(value);
    if (value == std::round(value) || size >= 1000) return fmt::format("{:.0f}", value);
    return fmt::format("{:.{}f}", value, size >= 10 ? 1 : 2);
}

inline std::string text_of(const Figure& figure, std::string_view unit) {
    std::string median = fmt::format("{:>9} {}", number(figure.median), unit);
    if (figure.count == 1) return median;
    return fmt::format("{} ({} to {}, n={})", median, number(figure.low), number(figure.high), figure.count);
}

inline Json json_of(const Figure& figure) {
    return {{"median", figure.median}, {"p10", figure.low}, {"p90", figure.high}, {"count", figure.count}};
}

inline std::string dump(const Json& json, int indent) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace easel::app
