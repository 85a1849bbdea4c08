#pragma once

#include "rows.h"

namespace easel::bench {

/// Whole lines.
[[nodiscard]] std::string as_text(const Outcome& outcome);

/// One object, on one line with no end.
[[nodiscard]] std::string as_json(const Outcome& outcome);

[[nodiscard]] std::string_view name_of(Status status);

}  // namespace easel::bench
