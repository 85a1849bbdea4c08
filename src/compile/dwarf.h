#pragma once

#include <functional>
#include <set>

#include "compile/compiler.h"
#include "plugin/signature.h"

namespace easel::compile {

/// What an ELF image's debug information says, by symbol.
struct DebugInfo {
    /// Without what their assembly tells. `is_kernel` is set for the CPU runtime's `__global__` alone.
    std::vector<std::pair<std::string, plugin::Function>> functions;
    std::vector<std::pair<std::string, plugin::Variable>> constants;
};

/// Reads a cubin or a shared library that was built with debug information. Only the `wanted` symbols, and
/// kernels built for the CPU, are described.
[[nodiscard]] DebugInfo read_debug_info(std::string image, const std::function<bool(const std::string&)>& wanted);

/// What a shared library with host code says of itself.
struct LibraryInfo {
    /// What each of the pointers leads to, if it exists.
    std::vector<std::optional<plugin::Function>> functions;
    /// It has variables of the user's, or draws random numbers; so a call may depend on the calls before it.
    bool has_state = false;
    bool draws_random_numbers = false;
};

[[nodiscard]] LibraryInfo read_library_info(std::string image, const std::vector<std::string>& pointers);

/// The user's variables in a shared library.
[[nodiscard]] std::vector<StaticVariable> library_variables(std::string image);

/// The unqualified names of the variables that outlive a call and hold an address.
[[nodiscard]] std::set<std::string> variables_with_addresses(std::string image);

}  // namespace easel::compile
