#include "engine/gallery.h"

#include <algorithm>

#include "compile/assets.h"
#include "core/text.h"
#include "engine/data_file.h"
#include "io/data_name.h"
#include "plugin/settings.h"

namespace easel::engine {

std::vector<GalleryItem> gallery() {
    std::vector<GalleryItem> items;
    for (const fs::directory_entry& entry : fs::directory_iterator(compile::unpack_assets() / "assets/gallery")) {
        if (entry.path().extension() != ".cu" && entry.path().extension() != ".cl") continue;
        const plugin::Settings settings = plugin::read_settings(entry.path());
        items.push_back(
            {entry.path().stem(), settings.title, settings.description, entry.path(),
             entry.path().parent_path() / "thumbnails" / entry.path().filename().replace_extension(".jpg")});
    }
    std::ranges::sort(items, {}, &GalleryItem::name);
    return items;
}

fs::path find_plugin(const std::string& path_or_name) {
    const fs::path path = path_or_name;
    std::error_code ignored;
    const bool is_name = !path.has_extension() && !path.has_parent_path();
    if (!is_name) {
        const auto exists = [&](const fs::path& file) { return fs::exists(file, ignored); };
        if (!exists(path) && !(is_data_file(path) && std::ranges::any_of(io::files_behind(path), exists)))
            fail("cannot read {}: there is no such file", path_or_name);
        return fs::absolute(path).lexically_normal();
    }
    std::vector<std::string> names;
    for (const GalleryItem& item : gallery()) {
        if (item.name == path_or_name) return item.file;
        names.push_back(item.name);
    }
    for (const char* extension : {".cu", ".cl", ".toml"}) {
        if (fs::exists(path_or_name + extension, ignored))
            fail("\"{0}\" is not in the gallery; did you mean \"{0}{1}\"?", path_or_name, extension);
    }
    fail("\"{}\" is not a .cu, .cl or .toml file, nor in the gallery; {}", path_or_name, suggest(path_or_name, names));
}

}  // namespace easel::engine
