#pragma once

// What the parts of the panel share: the things that they act on, and the small widgets that give them one look.

#include <imgui.h>

#include "control/file_choice.h"
#include "control/front_end.h"
#include "studio/widget_map.h"

namespace easel::studio {

/// What the panel asks of the window, to be done once the frame has been drawn.
struct Requests {
    std::string open;  ///< A gallery name.
    std::filesystem::path open_file;
    std::filesystem::path preset;
    /// Opens the file chooser.
    std::optional<control::FileRequest> choose_file;
    // Among the kept plugins.
    std::optional<std::size_t> go_back;
    std::optional<std::size_t> close_kept;
    bool close_all_kept = false;
    bool load_offered_state = false;
    bool save_picture_as = false;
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
    float scale = 1;  ///< Of the layout, on a HiDPI screen.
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

    [[nodiscard]] std::vector<control::KeptPlugin> kept() const {
        return commands.kept ? commands.kept() : std::vector<control::KeptPlugin>{};
    }

    bool button(const char* label, float width = 0) const;
    bool checkbox(const char* label, bool& value) const;
    /// A labelled drop-down list, which leaves `spare_width` of its row.
    bool choose(const char* label, int& index, const std::vector<std::string>& choices, float spare_width = 0) const;
    /// A dim label with its value beside it.
    void fact(const char* label, const std::string& value) const;
    /// A fact that is a list, one to a line if it does not fit on one.
    void numbers(const char* label, const std::vector<std::string>& values) const;
};

inline constexpr ImU32 dim_color = IM_COL32(140, 147, 161, 255);
inline constexpr ImU32 accent_color = IM_COL32(96, 156, 240, 255);
inline constexpr ImU32 error_color = IM_COL32(255, 138, 128, 255);
inline constexpr ImU32 warning_color = IM_COL32(232, 190, 110, 255);

/// Text that wraps at `right`, or with 0 at the window's edge; nothing if it is empty.
void paragraph(std::string_view text, ImU32 color = dim_color, float right = 0);
/// The same for a compiler's message, less the lines that only point at a column, which needs a fixed-width font.
void message(std::string_view text, ImU32 color);

struct ListRow {
    std::string text;
    std::string detail;  ///< Dim, on the right. It loses its start if there is too little room.
    ImU32 color = ImGui::GetColorU32(ImGuiCol_Text);
    bool is_selected = false;
    float width = ImGui::GetContentRegionAvail().x;
};
/// Returns whether it was clicked. Its texts may hold anything, so the caller pushes an ID. It closes no popup.
bool list_row(const ListRow& row);
/// One line of text, cut short if it is wider than `room`.
void short_line(const std::string& text, float room);

void divider();
/// Starts a row: the next widget fills what is left of it, or the next line if the label is long.
void label_row(const char* label);
/// The width of one of `count` widgets that share a row.
[[nodiscard]] float share_of_row(int count);
/// Shows `text` while the last widget is hovered.
void hint(const char* text);

}  // namespace easel::studio
