#pragma once

// What the parts of the panel share: the things that they act on, and the small widgets that give them one look.

#include <imgui.h>

#include "control/front_end.h"
#include "studio/widget_map.h"

namespace easel::studio {

/// What the panel asks of the window, to be done once the frame has been drawn.
struct Requests {
    std::string open;  ///< A gallery name.
    std::filesystem::path preset;
    bool refit = false;
    bool screenshot = false;
    bool toggle_recording = false;
    bool toggle_full_screen = false;
    bool show_keys = false;
    bool leave = false;
};

/// What the window has measured and chosen.
struct WindowStatus {
    double present_ms = 0;
    bool recording = false;
    std::string_view path;
    std::string path_reason;
};

struct Ui {
    const control::Commands& commands;
    control::Session& session;
    control::Preferences& preferences;
    const WindowStatus& window;
    Requests& requests;
    WidgetMap& map;
    /// A line that shows over the picture for a few seconds.
    std::function<void(const std::string&)> announce;
    /// The program's own widgets, if it has any.
    const std::function<void()>& draw_own_widgets;

    bool button(const char* label, float width = 0) const;
    bool checkbox(const char* label, bool& value) const;
    /// A labelled drop-down list.
    bool choose(const char* label, int& index, const std::vector<std::string>& choices) const;
    /// A dim label with its value beside it.
    void fact(const char* label, const std::string& value) const;
    /// A fact that is a list, one to a line if it does not fit on one.
    void numbers(const char* label, const std::vector<std::string>& values) const;
};

inline constexpr ImU32 dim_color = IM_COL32(140, 147, 161, 255);
inline constexpr ImU32 accent_color = IM_COL32(96, 156, 240, 255);
inline constexpr ImU32 error_color = IM_COL32(255, 138, 128, 255);
inline constexpr ImU32 warning_color = IM_COL32(232, 190, 110, 255);

/// Wrapped text; nothing if it is empty.
void paragraph(std::string_view text, ImU32 color = dim_color);
/// The same for a compiler's message, less the lines that only point at a column, which needs a fixed-width font.
void message(std::string_view text, ImU32 color);
void divider();
/// Starts a row: the next widget fills what is left of it, or the next line if the label is long.
void label_row(const char* label);
/// The width of one of `count` widgets that share a row.
[[nodiscard]] float share_of_row(int count);
/// Shows `text` while the last widget is hovered.
void hint(const char* text);

}  // namespace easel::studio
