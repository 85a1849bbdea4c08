#pragma once

#include "studio/controls_tab.h"
#include "studio/file_buttons.h"
#include "studio/gallery_tab.h"
#include "studio/profile_tab.h"

namespace easel::studio {

/// The panel's width before HiDPI scaling, until the user drags its edge.
inline constexpr int panel_width = control::Preferences{}.panel_width;

/// The column beside the picture: the transport, a row of tabs, and what is running where.
class Panel {
public:
    /// Draws it down the left of the window, `width` wide, and tells the session what the open tab needs measured.
    void draw(const Ui& ui, float width);

private:
    void draw_title(const Ui& ui);
    void draw_tab(const Ui& ui);

    FileButtons file_buttons_;
    ControlsTab controls_;
    GalleryTab gallery_;
    ProfileTab profile_;
    float footer_height_ = 0;
};

}  // namespace easel::studio
