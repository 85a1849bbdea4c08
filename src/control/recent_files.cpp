#include "control/recent_files.h"

#include "core/files.h"
#include "plugin/toml_table.h"

namespace easel::control {
namespace {

constexpr std::size_t most_recent_files = 10;

fs::path recent_list() { return state_folder() / "recent.toml"; }

void write_recent(const std::vector<fs::path>& files) {
    try {
        std::string text = "version = 1\nfiles = [\n";
        for (const fs::path& file : files) text += fmt::format("    {},\n", plugin::toml_quote(file.string()));
        text += "]\n";
        // TOML cannot hold a name that is not UTF-8, and one of those must not cost the whole list.
        static_cast<void>(plugin::parse_toml(text, recent_list()));
        fs::create_directories(state_folder());
        write_file(recent_list(), text);
    } catch (const std::runtime_error& error) {
        fmt::print(stderr, "warning: the list of recent files was not changed: {}\n", error.what());
    }
}

}  // namespace

std::vector<fs::path> recent_files() {
    std::vector<fs::path> files;
    try {
        if (!fs::exists(recent_list())) return files;
        // Keys from a later release are passed over.
        for (const plugin::Value& item : plugin::parse_toml(read_file(recent_list()), recent_list()).items) {
            if (item.key != "files") continue;
            for (const std::string& file : plugin::as_texts(item)) files.emplace_back(file);
        }
    } catch (const std::runtime_error& error) {
        fmt::print(stderr, "warning: there are no recent files, because of {}\n", error.what());
    }
    return files;
}

void add_recent_file(const fs::path& file) {
    std::error_code ignored;
    const fs::path full = fs::absolute(file, ignored).lexically_normal();
    std::vector<fs::path> files = recent_files();
    std::erase(files, full);
    files.insert(files.begin(), full);
    if (files.size() > most_recent_files) files.resize(most_recent_files);
    write_recent(files);
}

void clear_recent_files() { write_recent({}); }

}  // namespace easel::control
