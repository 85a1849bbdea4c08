#pragma once

// What is particular to binding a host function.

#include "plugin/plan.h"

namespace easel::plugin {

/// Binds an argument that only a host function can have, by its type: a stream, an extent, or the `dim3` of a launch.
/// False if it is none of those.
bool bind_host_type(Argument& argument, const Resource& target);

/// The parameters whose change starts the host code over: those that its set-up gets.
[[nodiscard]] std::vector<int> set_up_params(const Plan& plan);

/// Adds warnings about the calls to the plan.
void doubt_calls(Plan& plan);

}  // namespace easel::plugin
