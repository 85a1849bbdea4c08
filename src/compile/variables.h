#pragma once

#include "compile/sources.h"
#include "compile/tokens.h"
#include "plugin/signature.h"

namespace easel::compile {

/// For each variable that the sources declare for the device. What may be a write counts as one.
[[nodiscard]] std::map<std::string, plugin::Setters> find_setters(const Sources& sources);

/// Whether preprocessed OpenCL C declares a variable that outlives a launch.
[[nodiscard]] bool has_opencl_variables(Tokens code);

}  // namespace easel::compile
