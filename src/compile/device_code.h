#pragma once

#include <optional>

#include "compile/sources.h"

namespace easel::compile {

/// A copy of a whole program with only its device code, for when the rest needs libraries that are not here.
struct DeviceCode {
    Sources sources;
    /// The headers of host libraries that it no longer includes.
    std::vector<std::string> headers;
};

struct DeviceCodePlaces {
    std::filesystem::path copy;   ///< An empty folder, which receives the files.
    std::filesystem::path stubs;  ///< src/runtime/stubs.
};

/// Keeps each declaration whose name device code or `ending` mentions, at its file and line. Any header but those of
/// well-known host libraries stays, as its macros could change the pixels. Empty if the sources are no host program.
[[nodiscard]] std::optional<DeviceCode> extract_device_code(const Sources& sources, std::string_view ending,
                                                            const DeviceCodePlaces& places);

}  // namespace easel::compile
