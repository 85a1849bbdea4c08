#include "studio/panel.h"

#include <algorithm>

#include "control/digits.h"
#include "core/text.h"
#include "studio/inspect_tab.h"
#include "studio/transport.h"

namespace easel::studio {
namespace {

using control::Tab;

/// A strip inside the panel's right edge, in a window of its own as the panel clips its padding.
void draw_edge(const Ui& ui, float width) {
    using control::Preferences;
    const ImVec2 size{6 * ui.window.scale, ImGui::GetIO().DisplaySize.y};
    ImGui::SetNextWindowPos({width - size.x, 0});
    ImGui::SetNextWindowSize(size);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
    ImGui::Begin("edge", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground |
                     ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::PopStyleVar(2);
    ImGui::InvisibleButton("edge", size);
    ui.map.note("panel edge", std::to_string(ui.preferences.panel_width));
    if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
        ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
        ImGui::GetWindowDrawList()->AddRectFilled({width - size.x / 2, 0}, {width, size.y}, accent_color);
    }
    if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1) && ImGui::IsMousePosValid()) {
        const auto dragged = static_cast<int>((ImGui::GetIO().MousePos.x + size.x / 2) / ui.window.scale);
        ui.preferences.panel_width = std::clamp(dragged, Preferences::least_panel_width, Preferences::most_panel_width);
    }
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) ui.preferences.panel_width = panel_width;
    hint("Drag to resize the panel; right-click to reset.");
    ImGui::End();
}

bool has_tab(const Ui& ui, Tab tab) {
    if (tab == Tab::gallery) return ui.commands.open_demo != nullptr;
    return tab != Tab::profile || ui.session.status().has_clock;
}

void draw_tab_bar(const Ui& ui) {
    constexpr std::array<const char*, 5> names{"Controls", "Gallery", "Inspect", "Profile", "Log"};
    float spare = ImGui::GetContentRegionAvail().x;
    int count = 0;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (!has_tab(ui, static_cast<Tab>(i))) continue;
        spare -= ImGui::CalcTextSize(names[i]).x;
        ++count;
    }
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (!has_tab(ui, static_cast<Tab>(i))) continue;
        if (i > 0) ImGui::SameLine(0, 0);
        const ImVec2 text = ImGui::CalcTextSize(names[i]);
        const ImVec2 size{std::max(1.0f, text.x + spare / count), ImGui::GetFrameHeight()};
        if (ImGui::InvisibleButton(names[i], size)) ui.preferences.tab = static_cast<Tab>(i);
        ui.map.note(names[i]);
        const bool chosen = ui.preferences.tab == static_cast<Tab>(i);
        const ImVec2 low = ImGui::GetItemRectMin();
        const ImVec2 high = ImGui::GetItemRectMax();
        ImDrawList& canvas = *ImGui::GetWindowDrawList();
        canvas.AddText({low.x + (size.x - text.x) / 2, low.y + (size.y - text.y) / 2},
                       chosen || ImGui::IsItemHovered() ? ImGui::GetColorU32(ImGuiCol_Text) : dim_color, names[i]);
        canvas.AddRectFilled({low.x, high.y - ImGui::GetFontSize() / (chosen ? 8 : 16)}, high,
                             chosen ? accent_color : ImGui::GetColorU32(ImGuiCol_Border));
    }
}

ImU32 message_color(std::string_view text) {
    if (text.starts_with("note: ") || text.starts_with("tuning: ")) return dim_color;
    return text.starts_with("warning: ") ? warning_color : error_color;
}

void draw_log(const Ui& ui) {
    if (ui.button("Clear")) ui.session.log().clear();
    ImGui::BeginChild("lines");
    ui.session.log().read([&](const std::deque<control::Log::Line>& lines) {
        if (lines.empty()) paragraph("What kernels print, and compilers' messages, appear here.");
        for (const control::Log::Line& line : lines) {
            if (line.is_message) {
                message(line.text, message_color(line.text));
            } else {
                paragraph(line.text, ImGui::GetColorU32(ImGuiCol_Text));
            }
            if (&line == &lines.back()) ui.map.note("last line", line.text);
        }
    });
    if (ImGui::GetScrollY() >= ImGui::GetScrollMaxY()) ImGui::SetScrollHereY(1);
    ImGui::EndChild();
}

void draw_footer(const Ui& ui) {
    const control::Session& session = ui.session;
    const source::Controls& controls = session.controls();
    ImGui::Separator();
    const auto pace = [&](double per_second) {
        return session.is_playing() ? fmt::format("{:.{}f} a second", per_second, per_second < 10 ? 1 : 0) : "paused";
    };
    ui.fact("Frame", fmt::format("{}, {}", controls.input.frame, pace(session.frames_per_second())));
    ui.fact("Pictures", pace(session.pictures_per_second()));
    if (session.status().has_clock)
        ui.fact("Kernels", fmt::format("{} at {}", control::duration_text(session.status().kernel_ms),
                                       to_string(session.status().size)));
    ui.fact("Device", session.status().device);
    const std::string& reason = session.status().fallback_reason;
    if (!reason.empty()) hint(("Running on the CPU, because " + reason + ".").c_str());
    ui.fact("Presented by", std::string(ui.window.path));
    hint(ui.window.path_reason.empty()
             ? "How the picture reaches the window: surface and pbo stay on the GPU, and copy goes through the host"
             : fmt::format("A faster path was passed over: {}.", ui.window.path_reason).c_str());
}

}  // namespace

void Panel::draw_title(const Ui& ui) {
    const std::string title = ui.session.title();
    const char* const activity = ui.session.status().compiling ? "compiling…" : "";
    const float gap = ImGui::GetStyle().ItemSpacing.x;
    const float room = ImGui::GetContentRegionAvail().x - FileButtons::width(ui);
    if (ui.commands.open_file) {
        short_line(title, room - gap - (*activity != '\0' ? ImGui::CalcTextSize(activity).x + gap : 0));
    } else {
        paragraph(title, ImGui::GetColorU32(ImGuiCol_Text));
    }
    ui.map.note("title", ui.session.is_loaded() ? title : "");
    if (*activity != '\0') {
        ImGui::SameLine();
        ImGui::TextDisabled("%s", activity);
    }
    if (!ui.commands.open_file) return;
    ImGui::SameLine(ImGui::GetStyle().WindowPadding.x + room);
    file_buttons_.draw(ui);
}

void Panel::draw_tab(const Ui& ui) {
    switch (ui.preferences.tab) {
        case Tab::controls: controls_.draw(ui); break;
        case Tab::gallery: gallery_.draw(ui); break;
        case Tab::inspect: draw_inspect_tab(ui); break;
        case Tab::profile: profile_.draw(ui); break;
        case Tab::log: draw_log(ui); break;
    }
}

void Panel::draw(const Ui& ui, float width) {
    const auto is_showing = [&](Tab tab) { return ui.preferences.panel && ui.preferences.tab == tab; };
    ui.session.set_inspecting(is_showing(Tab::inspect));
    ui.session.profile(is_showing(Tab::profile));
    if (!ui.preferences.panel) return;

    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize({width, ImGui::GetIO().DisplaySize.y});
    ImGui::Begin("panel", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse |
                     ImGuiWindowFlags_NoBringToFrontOnFocus);
    draw_title(ui);
    draw_transport(ui);
    draw_tab_bar(ui);

    // Each tab keeps its own scroll position.
    ImGui::BeginChild(static_cast<ImGuiID>(ui.preferences.tab) + 1, {0, -footer_height_});
    draw_tab(ui);
    ImGui::EndChild();

    const float footer_top = ImGui::GetCursorPosY();
    draw_footer(ui);
    footer_height_ = ImGui::GetCursorPosY() - footer_top;
    ImGui::End();
    draw_edge(ui, width);
}

}  // namespace easel::studio
