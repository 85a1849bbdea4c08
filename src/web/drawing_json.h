// Drawings and charts as the page's drawing.js reads them.
#pragma once

#include <nlohmann/json.hpp>

#include "control/chart.h"

namespace easel::web {

[[nodiscard]] nlohmann::json drawing_json(const figure::Drawing& drawing);
[[nodiscard]] nlohmann::json margins_json(const figure::Margins& margins);
[[nodiscard]] nlohmann::json charts_json(const std::vector<source::Series>& all);

}  // namespace easel::web
