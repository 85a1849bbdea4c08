#pragma once

#include "plugin/plan.h"

namespace easel::plugin {

/// A built-in's own name, given any of its spellings; empty if `name` is none.
[[nodiscard]] std::string builtin_name(std::string_view name);
[[nodiscard]] std::vector<std::string> builtin_names();

/// A built-in's components in a pass over `target`. `builtin` is its own name.
[[nodiscard]] Formulas builtin_value(const std::string& builtin, const Resource& target);

/// The value of an argument that is named after a built-in, if its type fits.
[[nodiscard]] std::optional<Formulas> fitting_builtin(const Variable& argument, const Resource& target);

/// The built-in that a guessed control's name suggests, as `cols` does `width`; empty if it suggests none.
[[nodiscard]] std::string_view likely_builtin(const Param& control);

/// How this program's users bind an argument to something.
[[nodiscard]] std::string arg_text(std::string_view argument, std::string_view binding);

/// What a pixel function gets for an argument of `type` that is bound to `name`; `passed` unless that is `at` or `uv`.
[[nodiscard]] Supply supply_of(std::string_view name, const Type& type);

}  // namespace easel::plugin
