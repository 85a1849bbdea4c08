#pragma once

#include <imgui.h>

#include <string>

#include "figure/drawing.h"

namespace easel::studio {

/// Tells tests where the widgets are. If $EASEL_WIDGET_MAP names a file, each frame's visible widgets are written to
/// it, one a line: name, left, top, right, bottom and value, between tabs. The last line, "frames drawn", lets a test
/// wait until its input has been seen. Otherwise it does nothing.
class WidgetMap {
public:
    WidgetMap();

    /// Names the widget that was drawn last.
    void note(std::string_view name, std::string_view value = "");
    /// The same for something that is no widget: the picture, with the texts of its figure.
    void note_picture(ImVec2 corner, ImVec2 size, const figure::Drawing& drawing);
    void end_frame();

private:
    void add(std::string_view name, ImVec2 low, ImVec2 high, std::string_view value);

    std::string file_;
    std::string lines_;
};

}  // namespace easel::studio
