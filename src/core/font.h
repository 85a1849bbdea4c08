#pragma once

#include <string_view>

namespace easel {

/// The file of the font that is built in; empty if the build found none.
[[nodiscard]] std::string_view font_file();

}  // namespace easel
