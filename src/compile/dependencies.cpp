#include "compile/dependencies.h"

#include <sys/stat.h>

#include <utility>

#include "core/text.h"

namespace easel::compile {

std::vector<fs::path> read_dependencies(const fs::path& file, std::string_view log) {
    std::vector<fs::path> paths;
    // It is a rule for make, in which a blank or a `#` has a backslash before it, and a `$` is doubled.
    const std::string rule = fs::exists(file) ? replace_all(read_file(file), "$$", "$") : "";
    std::string word;
    for (std::size_t i = 0; i < rule.size(); ++i) {
        const bool escaped = rule[i] == '\\' && contains(" \t#", rule.substr(i + 1, 1));
        if (escaped || !contains(" \n", rule.substr(i, 1))) {
            word += rule[escaped ? ++i : i];
        } else {
            paths.emplace_back(std::exchange(word, ""));
        }
    }
    // As in `/home/a.h:3:10: fatal error: b.h: No such file or directory`.
    constexpr std::string_view fatal = ": fatal error: ";
    for (std::string_view line : split(log, '\n')) {
        const std::size_t at = line.find(fatal);
        if (at == std::string_view::npos || !line.ends_with(": No such file or directory")) continue;
        const fs::path includer = line.substr(0, line.rfind(':', line.rfind(':', at - 1) - 1));
        line.remove_prefix(at + fatal.size());
        paths.insert(paths.end(), {includer, includer.parent_path() / line.substr(0, line.rfind(':'))});
    }
    // The others are in the compiler's temporary folder.
    std::erase_if(paths, [](const fs::path& path) { return path.is_relative(); });
    return paths;
}

bool changed_since(const fs::path& file, std::chrono::system_clock::time_point time) {
    struct stat status{};
    if (stat(file.c_str(), &status) != 0) return false;
    // Unlike the time of writing, this one also moves when an older file is renamed into place.
    return std::chrono::seconds(status.st_ctim.tv_sec) + std::chrono::nanoseconds(status.st_ctim.tv_nsec) >=
           time.time_since_epoch();
}

}  // namespace easel::compile
