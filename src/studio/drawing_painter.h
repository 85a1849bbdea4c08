#pragma once

#include <imgui.h>

#include "figure/drawing.h"

namespace easel::studio {

/// Paints a drawing whose picture has that corner and size, with text that is `line` high. It needs a Gui's frame.
void paint_drawing(const figure::Drawing& drawing, ImDrawList& canvas, ImVec2 corner, ImVec2 size, float line);

}  // namespace easel::studio
