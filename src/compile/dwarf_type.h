#pragma once

#include <elfutils/libdw.h>

#include "plugin/signature.h"

namespace easel::compile {

/// The entry that an attribute refers to, following declarations and inlined originals.
[[nodiscard]] std::optional<Dwarf_Die> referenced(Dwarf_Die die, unsigned attribute);
[[nodiscard]] std::optional<Dwarf_Word> number_of(Dwarf_Die die, unsigned attribute);
[[nodiscard]] std::string text_of(Dwarf_Die die, unsigned attribute);
[[nodiscard]] std::vector<Dwarf_Die> children_of(Dwarf_Die die);

/// The type of a variable, argument or function result. A reference counts as the value that it refers to.
[[nodiscard]] plugin::Type type_of(Dwarf_Die owner);
/// Whether a variable's type is const, or an array of const.
[[nodiscard]] bool is_const(Dwarf_Die variable);
/// Whether any part of a variable is a pointer, or a handle of a texture or surface.
[[nodiscard]] bool holds_address(Dwarf_Die variable);

/// A symbol as the source would name it: no argument list, return type or unnamed namespaces.
[[nodiscard]] std::string source_name(const std::string& symbol);
/// A variable's own name, without the namespaces or the function that it is in.
[[nodiscard]] std::string last_name(const std::string& symbol);
/// The two together: `counter`, `physics::counter`, or for a static one `step::counter`.
[[nodiscard]] std::string variable_name(const std::string& symbol);
/// What is between the brackets of a function's symbol; nothing for an `extern "C"` one.
[[nodiscard]] std::optional<std::string> parameter_list(const std::string& symbol);

}  // namespace easel::compile
