#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace easel {

namespace fs = std::filesystem;

/// A regular file's contents. Throws Error if it cannot be read or is larger than `limit_bytes`.
[[nodiscard]] std::string read_file(const fs::path& path, std::size_t limit_bytes = std::size_t{64} << 20U);

/// The first `count` bytes of a regular file, or all of a shorter one. Empty for anything that cannot be read.
[[nodiscard]] std::string start_of_file(const fs::path& path, std::size_t count);

enum class IfProtected : std::uint8_t { refuse, replace };

/// Replaces `path` in one step: readers see the old file or the whole new one, and a failure leaves the old one. The
/// file keeps its permissions.
void write_file(const fs::path& path, std::string_view contents, IfProtected if_protected = IfProtected::refuse);

/// Throws now the Error that `write_file` would throw for this place, so that no work is done in vain.
void check_writable(const fs::path& path);

/// The absolute path, or the path from the working folder when it lies below it: what messages show.
[[nodiscard]] std::string shown_path(const fs::path& path);

/// The program's folder under $XDG_CACHE_HOME, made if need be; a private one under /tmp if that cannot be written.
[[nodiscard]] fs::path cache_folder();

/// The program's folders under $XDG_CONFIG_HOME and $XDG_STATE_HOME. They may not exist yet. Both throw Error if there
/// is no home folder.
[[nodiscard]] fs::path config_folder();
[[nodiscard]] fs::path state_folder();

/// `stem` + `extension` in the working folder, with a number between them if that name is taken.
[[nodiscard]] fs::path unused_path(const std::string& stem, const std::string& extension);

/// A new private folder, removed with its contents at the end of the scope.
class TemporaryFolder {
public:
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    [[nodiscard]] const fs::path& path() const { return path_; }
    [[nodiscard]] fs::path operator/(std::string_view name) const { return path_ / name; }

private:
    fs::path path_;
};

}  // namespace easel
