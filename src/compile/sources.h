#pragma once

#include <optional>

#include "plugin/settings.h"

namespace easel::compile {

struct SourceFile {
    std::filesystem::path path;
    std::string text;
    std::vector<std::string> spellings;  ///< How `#include` lines name it.
};

/// A plugin's code with the user's headers that it may include, as they were at one moment.
struct Sources {
    plugin::Code code;
    std::vector<SourceFile> files;
    /// Where a quoted header that was not found would be, so that making it can cause a reload.
    std::vector<std::filesystem::path> missing;
    /// A hash of all that. Empty when a macro names a header, since the list may then be incomplete.
    std::string fingerprint;
};

/// Follows every `#include` that leads to a file beside its includer or in an include folder, whatever `#if` says.
[[nodiscard]] Sources gather_sources(const plugin::Code& code);

/// The file that `name`, in its quotes or angle brackets, leads to from a file in `folder`.
[[nodiscard]] std::optional<std::filesystem::path> find_header(std::string_view name,
                                                               const std::filesystem::path& folder,
                                                               const plugin::Code& code);

/// The `#define` and `#include` lines that make a unit of the code.
[[nodiscard]] std::string unit_text(const plugin::Code& code);

}  // namespace easel::compile
