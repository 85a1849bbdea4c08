#include "commands.h"
#include "compile/assets.h"
#include "core/text.h"
#include "engine/gallery.h"
#include "plugin/settings.h"

namespace easel::app {
namespace {

fs::path find_original(const std::string& from) {
    std::map<std::string, fs::path> originals;
    for (const engine::GalleryItem& item : engine::gallery()) originals[item.name] = item.file;
    for (const fs::directory_entry& entry : fs::directory_iterator(compile::unpack_assets() / "assets/templates")) {
        if (!entry.path().filename().string().starts_with('.')) originals[entry.path().stem()] = entry.path();
    }
    if (const auto found = originals.find(from); found != originals.end()) return found->second;
    std::vector<std::string> names;
    names.reserve(originals.size());
    for (const auto& original : originals) names.push_back(original.first);
    fail<UsageError>("--from: \"{}\" is neither a template nor in the gallery; {}", from, suggest(from, names));
}

/// Gives `copy` the files that its settings name, where it will look for them.
void copy_data_files(const fs::path& original, const fs::path& copy) {
    for (const plugin::ResourceSettings& resource : plugin::read_settings(original).resources) {
        if (resource.file.empty()) continue;
        const fs::path place = copy.parent_path() / resource.file.lexically_relative(original.parent_path());
        if (fs::exists(fs::symlink_status(place))) {
            fmt::print("Kept {}, which it reads.\n", place.string());
            continue;
        }
        std::error_code reported_by_the_write;
        fs::create_directory(place.parent_path(), reported_by_the_write);
        write_file(place, read_file(resource.file));
        fmt::print("Wrote {}, which it reads.\n", place.string());
    }
}

}  // namespace

void create_plugin(const std::string& name, const std::string& from) {
    fs::path file = name;
    if (!file.has_filename()) fail<UsageError>("\"{}\" is not a name for a file", name);
    const fs::path original = find_original(!from.empty() ? from : (file.extension() == ".cl" ? "opencl" : "pixel"));
    if (file.extension() != ".cu" && file.extension() != ".cl") file += original.extension();
    if (file.extension() != original.extension())
        fail<UsageError>("\"{}\" is a {} file, so it cannot start {}", from, original.extension().string(),
                         file.string());
    if (fs::exists(fs::symlink_status(file))) fail("{} exists already; choose another name", file.string());
    write_file(file, read_file(original));
    copy_data_files(original, file);
    fmt::print("Wrote {}. Open it with: easel {}\n", file.string(), shell_quote(file.string()));
}

}  // namespace easel::app
