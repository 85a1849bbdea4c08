#pragma once

#include <string_view>

#include "io/input.h"

namespace easel::io {

/// The `rgba8` pixels of a BMP or TGA, as `kind` calls it. Throws Error. stb_image makes up whatever a file lacks, so
/// the caller must have checked that `file` is whole.
[[nodiscard]] HostArray decode_with_stb(const Input& input, std::string_view file, const Layout& layout,
                                        std::string_view kind);

}  // namespace easel::io
