#include "core/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>

#include "core/fail.h"
#include "core/pending_file.h"
#include "easel/detail/handle.h"

namespace easel {
namespace {

int close_file(std::FILE* file) { return std::fclose(file); }
using File = detail::Handle<std::FILE*, close_file>;

/// Empty if there is no such variable and no home folder.
fs::path xdg_folder(const char* variable, const char* under_home) {
    const auto is_absolute = [](const char* value) { return value != nullptr && value[0] == '/'; };
    if (const char* base = std::getenv(variable); is_absolute(base)) return fs::path(base) / "easel";
    const char* home = std::getenv("HOME");
    return is_absolute(home) ? fs::path(home) / under_home / "easel" : fs::path();
}

fs::path required_xdg_folder(const char* variable, const char* under_home) {
    fs::path folder = xdg_folder(variable, under_home);
    if (folder.empty()) fail("there is no folder for settings; set HOME or {}", variable);
    return folder;
}

}  // namespace

std::string read_file(const fs::path& path, std::size_t limit_bytes) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0) fail("cannot read {}: {}", shown_path(path), std::strerror(errno));
    if (!S_ISREG(status.st_mode)) fail("cannot read {}: it is not a regular file", shown_path(path));
    const auto size = static_cast<std::size_t>(status.st_size);
    if (size > limit_bytes) fail("{} is {} bytes; the limit is {}", shown_path(path), size, limit_bytes);
    const File file(std::fopen(path.c_str(), "rbe"));
    if (!file) fail("cannot read {}: {}", shown_path(path), std::strerror(errno));
    std::string contents(size, '\0');
    contents.resize(std::fread(contents.data(), 1, size, file.get()));
    if (std::ferror(file.get()) != 0) fail("cannot read {}: {}", shown_path(path), std::strerror(errno));
    return contents;
}

std::string start_of_file(const fs::path& path, std::size_t count) {
    if (std::error_code ignored; !fs::is_regular_file(path, ignored)) return "";
    const File file(std::fopen(path.c_str(), "rbe"));
    std::string start(count, '\0');
    start.resize(file ? std::fread(start.data(), 1, count, file.get()) : 0);
    return start;
}

void check_writable(const fs::path& path) {
    std::error_code ignored;
    const auto refuse = [&](std::string_view cause) { fail("cannot write {}: {}", shown_path(path), cause); };
    if (fs::is_directory(path, ignored)) refuse("it is a folder");
    if (fs::exists(path, ignored)) {
        if (access(path.c_str(), W_OK) != 0) refuse(errno == EACCES ? "it is write-protected" : std::strerror(errno));
        if (!fs::is_regular_file(path, ignored)) return;
    }
    const fs::path target = fs::is_symlink(path, ignored) ? fs::weakly_canonical(path, ignored) : path;
    const fs::path folder = target.has_parent_path() ? target.parent_path() : ".";
    if (!fs::is_directory(folder, ignored)) refuse(fmt::format("the folder {} does not exist", folder.string()));
    if (access(folder.c_str(), W_OK) != 0) refuse(std::strerror(errno));
}

PendingFile::PendingFile(const fs::path& path, IfProtected if_protected) : target_(path), draft_(path) {
    // A rename asks only the folder for permission.
    if (if_protected == IfProtected::refuse) check_writable(path);
    // Renaming over a link or a device would replace it, rather than write to what it names.
    std::error_code ignored;
    if (fs::exists(path, ignored) && !fs::is_regular_file(path, ignored)) return;
    if (fs::is_symlink(path, ignored)) target_ = fs::weakly_canonical(path, ignored);
    std::random_device random;
    draft_ = target_.parent_path() / fmt::format(".easel-{:08x}{:08x}.part", random(), random());
}

PendingFile::~PendingFile() {
    if (draft_ != target_) unlink(draft_.c_str());
}

void PendingFile::publish_as(const fs::path& path) {
    if (struct stat earlier{}; draft_ != target_ && stat(path.c_str(), &earlier) == 0)
        chmod(draft_.c_str(), earlier.st_mode & ACCESSPERMS);
    if (draft_ != target_ && std::rename(draft_.c_str(), path.c_str()) != 0)
        fail("cannot write {}: {}", shown_path(path), std::strerror(errno));
    draft_ = target_;
}

void write_file(const fs::path& path, std::string_view contents, IfProtected if_protected) {
    PendingFile pending(path, if_protected);
    std::FILE* file = std::fopen(pending.draft().c_str(), "wbe");
    if (file == nullptr) fail("cannot write {}: {}", shown_path(path), std::strerror(errno));
    const bool written = std::fwrite(contents.data(), 1, contents.size(), file) == contents.size();
    if (std::fclose(file) != 0 || !written) {
        const int cause = errno;
        fail("cannot write {}: {}", shown_path(path), std::strerror(cause));
    }
    pending.publish();
}

std::string shown_path(const fs::path& path) {
    std::error_code ignored;
    const fs::path full = fs::absolute(path, ignored).lexically_normal();
    const fs::path relative = full.lexically_relative(fs::current_path(ignored));
    return relative.empty() || *relative.begin() == ".." ? full : relative;
}

fs::path config_folder() { return required_xdg_folder("XDG_CONFIG_HOME", ".config"); }

fs::path state_folder() { return required_xdg_folder("XDG_STATE_HOME", ".local/state"); }

fs::path unused_path(const std::string& stem, const std::string& extension) {
    fs::path path = stem + extension;
    for (int number = 2; fs::exists(path); ++number) path = fmt::format("{}-{}{}", stem, number, extension);
    return path;
}

fs::path cache_folder() {
    if (fs::path folder = xdg_folder("XDG_CACHE_HOME", ".cache"); !folder.empty()) {
        std::error_code ignored;
        fs::create_directories(folder, ignored);
        if (access(folder.c_str(), W_OK) == 0) return folder;
    }
    // The cache holds code that gets run, so a folder that someone else could have prepared will not do.
    fs::path folder = fs::temp_directory_path() / fmt::format("easel-cache-{}", getuid());
    mkdir(folder.c_str(), 0700);
    struct stat status{};
    if (lstat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != getuid()) {
        fail("there is no cache folder that can be written; set XDG_CACHE_HOME to one");
    }
    return folder;
}

TemporaryFolder::TemporaryFolder() {
    std::string pattern = fs::temp_directory_path() / "easel-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) fail("cannot make {}: {}", pattern, std::strerror(errno));
    path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

}  // namespace easel
