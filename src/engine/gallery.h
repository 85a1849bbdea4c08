#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace easel::engine {

struct GalleryItem {
    std::string name;
    std::string title;
    std::string description;
    std::filesystem::path file;
    std::filesystem::path thumbnail;
};

/// The plugins that come with the program, by name.
[[nodiscard]] std::vector<GalleryItem> gallery();

/// The plugin or data file that a path or a gallery name stands for; a file wins. Throws Error, with the nearest name,
/// if neither.
[[nodiscard]] std::filesystem::path find_plugin(const std::string& path_or_name);

}  // namespace easel::engine
