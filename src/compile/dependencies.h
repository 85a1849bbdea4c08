#pragma once

#include <chrono>
#include <vector>

#include "core/files.h"

namespace easel::compile {

/// The absolute paths in the dependency file that GCC's preprocessor wrote. It writes none if a header is missing, and
/// then `log` tells which file asked for it, and where it would be.
[[nodiscard]] std::vector<fs::path> read_dependencies(const fs::path& file, std::string_view log);

/// A dependency is known only once it has been read. This tells whether the compiler may have seen an older version.
[[nodiscard]] bool changed_since(const fs::path& file, std::chrono::system_clock::time_point time);

}  // namespace easel::compile
