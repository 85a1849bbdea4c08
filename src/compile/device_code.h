#pragma once

#include <memory>

#include "compile/sources.h"
#include "core/files.h"

namespace easel::compile {

/// A copy of a whole program with only its device code, for when the rest needs libraries that are not here.
struct DeviceCode {
    std::shared_ptr<TemporaryFolder> folder;
    Sources sources;
    /// The headers of host libraries that it no longer includes.
    std::vector<std::string> headers;
    /// A macro that what stays depends on, and that only a header could define; empty if there is none.
    std::string undefined_macro;
};

/// Whether the sources have host code, or the header of a well-known host library.
[[nodiscard]] bool is_host_program(const Sources& sources);

enum class Kept : std::uint8_t {
    kernels,
    calls,  ///< Host code runs, so of the well-known headers only OpenGL's may go, and only if some header is unusable.
};

/// Keeps each declaration whose name device code or `ending` mentions, at its file and line. Any header but those of
/// well-known host libraries and the `unusable` ones stays, as its macros could change the pixels.
[[nodiscard]] DeviceCode extract_device_code(const Sources& sources, std::string_view ending,
                                             const std::vector<std::string>& unusable = {}, Kept kept = Kept::kernels);

}  // namespace easel::compile
