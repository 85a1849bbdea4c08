#pragma once

#include <optional>
#include <string>

namespace easel::compile {

/// The debug information that `ptx` spells out, as an ELF image for read_debug_info. A cubin has the same, but ptxas
/// takes four fifths of a compile with -G. Nothing if the text has a form that is not known here.
[[nodiscard]] std::optional<std::string> debug_image_of(std::string_view ptx);

}  // namespace easel::compile
