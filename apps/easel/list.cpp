#include "commands.h"
#include "engine/gallery.h"

namespace easel::app {

void list_gallery() {
    const std::vector<engine::GalleryItem> items = engine::gallery();
    std::size_t width = 0;
    for (const engine::GalleryItem& item : items) width = std::max(width, item.name.size());
    for (const engine::GalleryItem& item : items) fmt::print("{:{}}  {}\n", item.name, width, item.description);
}

}  // namespace easel::app
