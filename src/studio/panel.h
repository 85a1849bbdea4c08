#pragma once

#include "control/session.h"
#include "present/presenter.h"
#include "studio/preset_widgets.h"

namespace easel::studio {

/// The panel's width before HiDPI scaling.
inline constexpr int panel_width = 320;

class Panel {
public:
    /// Draws it down the left of the window, `width` wide.
    void draw(control::Session& session, const present::Presenter& presenter, double frame_ms, float width);

private:
    PresetWidgets presets_;
};

}  // namespace easel::studio
