#pragma once

#include "compile/host_outline.h"

namespace easel::compile {

/// The symbols that the log of ld or nvlink says are missing, without their argument lists.
[[nodiscard]] std::vector<std::string> missing_symbols(std::string_view log);

/// What that log means to the user: each symbol by name, with the file or library that may be missing.
[[nodiscard]] std::string explain_link(std::string_view log, const plugin::Code& code, const HostOutline& outline,
                                       bool is_for_cpu);

/// Whether it belongs to OpenGL, to a window library, or to CUDA's interop.
[[nodiscard]] bool is_gl_symbol(std::string_view name);

}  // namespace easel::compile
