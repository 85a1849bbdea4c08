// The files that were opened last. They are kept in recent.toml under $XDG_STATE_HOME, which all windows share.
#pragma once

#include <filesystem>
#include <vector>

namespace easel::control {

/// Absolute paths, the newest first; some may be gone. None, with a warning on standard error, if the list is damaged.
[[nodiscard]] std::vector<std::filesystem::path> recent_files();

// These only warn if they cannot.
void add_recent_file(const std::filesystem::path& file);
void clear_recent_files();

}  // namespace easel::control
