#pragma once

#include "core/files.h"

namespace easel::compile {

/// A folder in the cache that holds the gallery and the headers built into this program, at their paths in the
/// project. Compilers need them as files. Its name changes with their contents, and a damaged file is written again.
[[nodiscard]] fs::path unpack_assets();

}  // namespace easel::compile
