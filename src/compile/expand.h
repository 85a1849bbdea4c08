#pragma once

#include "compile/nvrtc.h"

namespace easel::compile {

/// `source` with its macros and includes expanded by GCC's preprocessor, as NVRTC would see it under `options`.
/// Nothing if there is no GCC, or if it fails.
[[nodiscard]] std::optional<std::string> expand_for_nvrtc(const std::string& source,
                                                          const std::vector<Nvrtc::Header>& headers,
                                                          const std::vector<std::string>& options,
                                                          Nvrtc::Version version);

}  // namespace easel::compile
