#pragma once

// Settles, from the text of the code, which host functions a plugin's passes call.

#include "compile/host_outline.h"

namespace easel::engine {

/// Gives each call its whole name. Throws Error for one that cannot be called, and for a host function that is named as
/// a kernel.
void resolve_calls(plugin::Settings& settings, const compile::HostOutline& outline);

/// The one launcher that could stand for the pass that names nothing; null if there is no such pass, or not just one.
[[nodiscard]] const compile::OutlinedFunction* guess_call(const plugin::Settings& settings,
                                                          const compile::HostOutline& outline);
/// Has that pass call it. Returns the note that says so.
std::string take_guess(plugin::Settings& settings, const compile::OutlinedFunction& launcher);

/// Whether a parameter or a key of `args` has the name of a `__constant__` variable.
[[nodiscard]] bool sets_constants(const plugin::Settings& settings, const compile::HostOutline& outline);

/// A line to add to the error of a plugin that names nothing and has several launchers; or else empty.
[[nodiscard]] std::string advice_on_calls(const plugin::Settings& settings, const compile::HostOutline& outline);

/// Warns of a function that looks like the set-up of the calls, and that nothing calls; and of what only `main` sets.
[[nodiscard]] std::vector<std::string> doubt_set_up(const plugin::Settings& settings,
                                                    const compile::HostOutline& outline);

}  // namespace easel::engine
