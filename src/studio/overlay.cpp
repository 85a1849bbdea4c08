#include "studio/overlay.h"

#include "core/text.h"
#include "studio/file_buttons.h"
#include "studio/shortcuts.h"

namespace easel::studio {
namespace {

constexpr ImGuiWindowFlags floating = ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                                      ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoFocusOnAppearing;

void draw_keys(const Ui& ui) {
    if (std::exchange(ui.requests.show_keys, false)) ImGui::OpenPopup("keys");
    ImGui::SetNextWindowPos({ImGui::GetIO().DisplaySize.x / 2, ImGui::GetIO().DisplaySize.y / 2}, ImGuiCond_Always,
                            {0.5f, 0.5f});
    if (!ImGui::BeginPopup("keys")) return;
    for (const Shortcut& shortcut : shortcuts()) {
        if (shortcut.act == choose_file_to_open && !ui.commands.open_file) continue;
        ImGui::TextDisabled("%s", shortcut.keys);
        ImGui::SameLine(ImGui::GetFontSize() * 6);
        ImGui::TextUnformatted(shortcut.help);
        ui.map.note(std::string("key ") + shortcut.keys);
    }
    // Wrapped text would take its height from the last frame's width, and the popup would jump as it opened.
    ImGui::TextDisabled(
        "Shift-drag zooms to a box, or moves the camera's target.\nIf the plugin uses the left button, drag with the "
        "middle one.");
    if (ui.button("Close")) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

/// A line of text that takes no input, with `pivot` of it at `place`. It is cut off at `room` pixels.
void draw_chip(const Ui& ui, const std::string& name, const std::string& text, ImVec2 place, ImVec2 pivot, float room) {
    // Left to ImGui, the size would be that of the last frame's text.
    const ImVec2 size = ImGui::CalcTextSize(text.c_str());
    const ImVec2 padding = ImGui::GetStyle().FramePadding;
    ImGui::SetNextWindowSize({std::max(1.0f, std::min(room, size.x + 2 * padding.x)), size.y + 2 * padding.y});
    ImGui::SetNextWindowPos(place, ImGuiCond_Always, pivot);
    ImGui::SetNextWindowBgAlpha(0.75f);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
    ImGui::Begin(name.c_str(), nullptr, floating | ImGuiWindowFlags_NoInputs);
    ImGui::TextUnformatted(text.c_str());
    ui.map.note(name, text);
    ImGui::End();
    ImGui::PopStyleVar(2);
}

}  // namespace

void draw_labels(const Ui& ui, ImVec2 corner, ImVec2 size) {
    for (int index = 0; const control::Session::Label& label : ui.session.labels()) {
        const ImVec2 place(corner.x + label.corner[0] * size.x, corner.y + label.corner[1] * size.y);
        draw_chip(ui, fmt::format("label {}", index++), label.text, place, {0, 0}, label.width * size.x);
    }
    const std::vector<std::string>& pictures = ui.session.description().pictures;
    if (ui.session.keeps_inspecting() && !pictures.empty()) {
        draw_chip(ui, "inspected", "Inspecting " + pictures[ui.session.selected()], {ImGui::GetIO().DisplaySize.x, 0},
                  {1, 0}, FLT_MAX);
    }
    if (const std::optional<control::Reading> reading = ui.session.value_under(0)) {
        draw_chip(ui, "value", reading->at_text() + ":  " + join(reading->rounded), ImGui::GetIO().DisplaySize, {1, 1},
                  FLT_MAX);
    }
}

void Overlay::announce(std::string text) {
    announcement_ = std::move(text);
    since_announced_.lap_ms();
}

void Overlay::draw(const Ui& ui, float left) {
    const ImGuiIO& io = ImGui::GetIO();
    const float margin = ImGui::GetFontSize();
    // Long enough to read.
    if (since_announced_.elapsed_ms() > 3000 + 30.0 * announcement_.size()) announcement_.clear();
    if (!announcement_.empty()) {
        ImGui::SetNextWindowPos({left + margin, io.DisplaySize.y - margin}, ImGuiCond_Always, {0, 1});
        ImGui::Begin("announcement", nullptr, floating | ImGuiWindowFlags_NoInputs);
        ImGui::PushTextWrapPos(std::max(margin, io.DisplaySize.x - left - 3 * margin));
        ImGui::TextUnformatted(announcement_.c_str());
        ui.map.note("announcement", announcement_);
        ImGui::PopTextWrapPos();
        ImGui::End();
    }

    if (io.MouseDelta.x != 0 || io.MouseDelta.y != 0 || ui.preferences.panel) since_pointer_moved_.lap_ms();
    shows_panel_button_ = !ui.preferences.panel && since_pointer_moved_.elapsed_ms() < 2500;
    if (shows_panel_button_) {
        ImGui::SetNextWindowPos({0, 0});
        ImGui::Begin("way back", nullptr, floating | ImGuiWindowFlags_NoBackground);
        if (ui.button("Show panel")) ui.preferences.panel = true;
        ImGui::End();
    }
    problem_.draw(ui, left);
    draw_keys(ui);
}

}  // namespace easel::studio
