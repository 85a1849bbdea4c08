#pragma once

#include "bench/profile.h"
#include "bench/rows.h"

namespace easel::bench {

/// Grows when a key of the JSON changes its meaning or goes; new keys leave it alone.
inline constexpr int json_version = 1;

/// Whole lines.
[[nodiscard]] std::string as_text(const Outcome& outcome);
[[nodiscard]] std::string as_text(const Profile& profile);

/// One object, on one line with no end.
[[nodiscard]] std::string as_json(const Outcome& outcome);
/// A whole document.
[[nodiscard]] std::string as_json(const Profile& profile);

[[nodiscard]] std::string_view name_of(Status status);

}  // namespace easel::bench
