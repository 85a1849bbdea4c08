#pragma once

#include "control/session.h"
#include "present/presenter.h"

namespace easel::studio {

/// The panel's width before HiDPI scaling.
inline constexpr int panel_width = 320;

/// Draws the panel down the left of the window, `width` wide.
void draw_panel(control::Session& session, const present::Presenter& presenter, double frame_ms, float width);

}  // namespace easel::studio
