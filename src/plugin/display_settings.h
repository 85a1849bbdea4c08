// The settings that say how the picture looks, and what is drawn and measured beside it.
#pragma once

#include "plugin/plan.h"
#include "plugin/toml_table.h"

namespace easel::plugin {

inline constexpr int most_contours = 64;

/// Reads them from the top level. Throws Error.
void read_display(const Table& table, Settings& settings);

/// Once the formats are settled: finds the arrows' buffer. Throws Error.
void settle_figure(Plan& plan);

}  // namespace easel::plugin
