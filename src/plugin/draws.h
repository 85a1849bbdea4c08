#pragma once

// `[[draws]]`, from the settings to the plan. Each function throws Error with the file and line.

#include "plugin/scope.h"

namespace easel::plugin {

[[nodiscard]] std::vector<DrawSettings> read_draws(const Value& list);
[[nodiscard]] Draw make_draw(const Plan& plan, Scope& scope, const DrawSettings& settings);
/// Checks what the draws' buffers hold, once formats are settled, and drops the warnings that drawing answers.
void settle_draws(Plan& plan);

}  // namespace easel::plugin
