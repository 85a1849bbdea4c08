#pragma once

#include <imgui.h>

#include <span>
#include "control/navigator.h"
#include "gl/painter.h"
#include "gl/window.h"

namespace easel::studio {

/// The picture's top left corner and size in ImGui's coordinates.
[[nodiscard]] std::pair<ImVec2, ImVec2> placement(gl::Rectangle picture);

/// What the mouse and keyboard are doing to the picture drawn at `picture`, within an ImGui frame. What the panel is
/// using does not count; a drag that began on the picture goes on counting outside it. The keys that
/// were `tapped` since the last call count as held.
[[nodiscard]] control::PointerEvent read_pointer(const gl::Window& window, gl::Rectangle picture,
                                                 std::span<const int> tapped);

/// Outlines a box given in fractions of that picture.
void draw_box(gl::Rectangle picture, const std::array<double, 4>& box);

}  // namespace easel::studio
