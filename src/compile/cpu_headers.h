#pragma once

// What the CPU back end makes of the CUDA Toolkit's headers.

#include "compile/sources.h"

namespace easel::compile {

/// Fills `folder`, which must come first on the include path, with headers that stand for the toolkit's. Thrust's and
/// cuRAND's lead on to the real ones; it returns whether there are any such.
bool write_cpu_headers(const std::filesystem::path& folder, const Sources& sources,
                       const std::filesystem::path& runtime);

/// Where the toolkit is on the compiler's path, its other headers are found, and then clash with the runtime's. Throws
/// Error for the first that the user's code includes.
void refuse_toolkit_headers(std::string_view preprocessed);

/// Says so when an error in the tidied log comes from something that only a GPU has; otherwise empty.
[[nodiscard]] std::string cpu_limitation(const std::string& log);

}  // namespace easel::compile
