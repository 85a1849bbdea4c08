#pragma once

#include <functional>
#include <optional>

#include "compile/abandon.h"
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
    /// The code's files, the linked ones too, and the headers named outright by lines that start with `#include`, even
    /// inside comments. The hash in a picture's record is made from these, so that rule and their order are part of its
    /// format.
    std::vector<SourceFile> files;
    /// The headers that are included in other ways, and where a quoted one that was not found would be.
    std::vector<std::filesystem::path> other_paths;
    /// A hash of all that was found.
    std::string fingerprint;
    /// False when a macro names a header, since only a compiler is sure of what it expands to.
    bool is_complete = true;
    bool is_part = false;  ///< It is one unit of a library with host code.
    /// Told of each file that GCC or nvcc needs, whether the compile succeeds, fails or is found in the cache. It is
    /// called on the threads that compile, maybe after the file was read, and may not hear of those in `files`.
    std::function<void(const std::filesystem::path&)> on_dependency = [](const std::filesystem::path&) {};
    /// Once it is true, a compile of these may end early, by throwing Abandoned.
    IsAbandoned is_abandoned;
};

/// Follows every `#include` that leads to a file beside its includer, in an include folder or in the environment's,
/// whatever `#if` says. NVRTC and OpenCL's drivers do not list what they read, so for them this is all that is known.
[[nodiscard]] Sources gather_sources(const plugin::Code& code);

/// Writes the files as they were into `folder`, and gathers them from there, so that later saves do not reach a
/// compile. Throws Error if the code would still read an original, as through an `#include` of a whole path.
[[nodiscard]] Sources copy_sources(const Sources& sources, const std::filesystem::path& folder);

/// The sources of one unit: 0 is the plugin's own, and the linked files follow. It keeps the hooks of the whole.
[[nodiscard]] Sources unit_sources(const Sources& whole, std::size_t unit);

/// The folders of CPATH and then CPLUS_INCLUDE_PATH, made absolute.
[[nodiscard]] std::vector<std::filesystem::path> environment_folders();

/// `CPATH=...` with `first` and then those, for a compiler that runs in another folder, and lists what it finds there.
[[nodiscard]] std::string include_path(std::vector<std::filesystem::path> first);

/// The file that `name`, in its quotes or angle brackets, leads to from a file in `folder`.
[[nodiscard]] std::optional<std::filesystem::path> find_header(std::string_view name,
                                                               const std::filesystem::path& folder,
                                                               const plugin::Code& code);

/// The `#define` and `#include` lines that make a unit of the code.
[[nodiscard]] std::string unit_text(const plugin::Code& code);

}  // namespace easel::compile
