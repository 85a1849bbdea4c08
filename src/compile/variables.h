#pragma once

#include "compile/sources.h"
#include "compile/tokens.h"
#include "plugin/signature.h"

namespace easel::compile {

/// For each variable that the sources declare for the device. What may be a write counts as one.
[[nodiscard]] std::map<std::string, plugin::Setters> find_setters(const Sources& sources);

/// For Signatures::why_unsavable: of a variable that holds an address; and of a library whose device code has static
/// variables in functions, which its host code cannot name. The second is empty if there are none.
[[nodiscard]] std::string address_text(std::string_view variable);
[[nodiscard]] std::string why_statics_are_unsavable(const Sources& sources);

/// Whether preprocessed OpenCL C declares a variable that outlives a launch.
[[nodiscard]] bool has_opencl_variables(Tokens code);

}  // namespace easel::compile
