#pragma once

#include <set>

#include "compile/sources.h"
#include "compile/tokens.h"

namespace easel::compile {

/// The `__device__` and `__managed__` variables that host code names, and that device code shows no sign of changing.
[[nodiscard]] std::set<std::string> host_filled_variables(const Sources& sources);

/// Whether preprocessed OpenCL C declares a variable that outlives a launch.
[[nodiscard]] bool has_opencl_variables(Tokens code);

}  // namespace easel::compile
