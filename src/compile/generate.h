#pragma once

// The C++ that follows a plugin's own code in the unit that is compiled.

#include "plugin/plan.h"

namespace easel::compile {

/// The file in which a compiler reports what follows from code that ends too soon.
inline constexpr std::string_view end_of_code = "the end of the code";

/// Takes the address of each function, which keeps inline ones and instantiates templates. Empty names are skipped.
[[nodiscard]] std::string signatures_text(const std::vector<std::string>& names);

/// Defines a thunk and a pointer for each host function. Empty names are skipped.
[[nodiscard]] std::string calls_text(const std::vector<std::string>& names);
[[nodiscard]] std::string call_thunk(std::size_t position);
[[nodiscard]] bool is_call_thunk(std::string_view symbol);

/// The pointer to the function at this position in the names. Errors about it are reported in a file of that name.
[[nodiscard]] std::string named_pointer(std::size_t position);
[[nodiscard]] bool is_about_a_name(std::string_view error_line);

/// How a kernel is singled out. Its types are needed if it has overloads, but cannot always be spelled.
enum class Naming : std::uint8_t { by_name, by_types };

/// Defines a kernel around each wrapped entry, and `easel_entry_N` and `easel_constant_N` for each export.
[[nodiscard]] std::string exports_text(const plugin::Exports& exports, Naming naming = Naming::by_name);

/// The symbol of the kernel around the wrapped entry at this position in Exports::entries.
[[nodiscard]] std::string pixel_kernel_name(std::size_t entry);
[[nodiscard]] bool is_pixel_kernel_name(std::string_view symbol);

/// Whether `text` has a kernel that exports_text generated around a pixel function.
[[nodiscard]] bool has_pixel_kernel(std::string_view text);

}  // namespace easel::compile
