#pragma once

#include "plugin/scope.h"

namespace easel::plugin {

inline constexpr std::size_t most_measures = 64;

/// Reads one entry of `[measures]`, all but its channel. Throws Error.
[[nodiscard]] Measure make_measure(const Plan& plan, Scope& scope, const Value& value);

/// Once the formats are settled, gives each measure its channel. Throws Error.
void settle_measures(Plan& plan);

}  // namespace easel::plugin
