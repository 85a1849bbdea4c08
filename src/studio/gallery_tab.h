#pragma once

#include "engine/gallery.h"
#include "gl/texture.h"
#include "studio/ui.h"

namespace easel::studio {

/// The gallery's thumbnails, which are read when it is first shown.
class GalleryTab {
public:
    void draw(const Ui& ui);

private:
    struct Card {
        engine::GalleryItem item;
        std::optional<gl::Texture> thumbnail;
    };

    void load();

    std::vector<Card> cards_;
};

}  // namespace easel::studio
