#include "studio/file_buttons.h"

#include <algorithm>

#include "control/recent_files.h"

namespace easel::studio {
namespace {

void draw_kept(const Ui& ui, const std::vector<control::KeptPlugin>& kept) {
    if (kept.empty()) return;
    paragraph("Paused, and kept in memory");
    const float close_width = ImGui::CalcTextSize("Close").x + 2 * ImGui::GetStyle().FramePadding.x;
    const float width = ImGui::GetContentRegionAvail().x - close_width - 2 * ImGui::GetStyle().ItemSpacing.x;
    for (std::size_t i = 0; i < kept.size(); ++i) {
        ImGui::PushID(static_cast<int>(i));
        if (list_row({.text = kept[i].title, .detail = kept[i].detail(), .width = width})) {
            ui.requests.go_back = i;
            ImGui::CloseCurrentPopup();
        }
        ui.map.note("kept " + kept[i].title, kept[i].detail());
        ImGui::SameLine(0, 2 * ImGui::GetStyle().ItemSpacing.x);
        if (ImGui::SmallButton("Close")) ui.requests.close_kept = i;
        ui.map.note("close " + kept[i].title);
        hint("Free its memory. Its buffers are lost.");
        ImGui::PopID();
    }
    ImGui::Separator();
}

bool small_button(const Ui& ui, const char* label, const std::string& value = "") {
    const bool pressed = ImGui::SmallButton(label);
    ui.map.note(label, value);
    return pressed;
}

void draw_back(const Ui& ui, const control::KeptPlugin& kept) {
    ImGui::PushStyleColor(ImGuiCol_Text, accent_color);
    if (small_button(ui, "Back", kept.title)) ui.requests.go_back = 0;
    ImGui::PopStyleColor();
    hint(fmt::format("Back to {}, which is paused as you left it: {}", kept.title, kept.detail()).c_str());
    ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
}

}  // namespace

void choose_file_to_open(const Ui& ui) {
    if (!ui.commands.open_file) return;
    ui.requests.choose_file = {
        .title = "Open a plugin, a data file, a preset or a state",
        .extensions = control::openable_extensions(),
        .act = [&commands = ui.commands, &session = ui.session](const std::filesystem::path& file) {
            return commands.open_file(session, file);
        }};
}

void FileButtons::draw_recent(const Ui& ui) {
    paragraph(recent_.empty() ? "Files that you open are listed here." : "Recent files");
    for (const auto& [file, exists] : recent_) {
        ImGui::PushID(file.c_str());
        if (list_row({.text = file.filename(),
                      .detail = exists ? file.parent_path().string() : "not found",
                      .color = exists ? ImGui::GetColorU32(ImGuiCol_Text) : dim_color})) {
            ui.requests.open_file = file;
            ImGui::CloseCurrentPopup();
        }
        ui.map.note("recent " + file.filename().string(), exists ? file.string() : "not found");
        hint(file.c_str());
        ImGui::PopID();
    }
    if (recent_.empty() || !ui.button("Clear the list")) return;
    control::clear_recent_files();
    recent_.clear();
}

float FileButtons::width(const Ui& ui) {
    const ImGuiStyle& style = ImGui::GetStyle();
    const auto width_of = [&](const char* label) { return ImGui::CalcTextSize(label).x + 2 * style.FramePadding.x; };
    const float back = ui.kept().empty() ? 0 : width_of("Back") + style.ItemInnerSpacing.x;
    return back + width_of("Open") + style.ItemInnerSpacing.x + width_of("Recent");
}

void FileButtons::draw(const Ui& ui) {
    const std::vector<control::KeptPlugin> kept = ui.kept();
    if (!kept.empty()) draw_back(ui, kept[0]);
    if (small_button(ui, "Open")) choose_file_to_open(ui);
    hint("Open a plugin, a data file, a preset or a state (Ctrl+O)");
    const ImGuiStyle& style = ImGui::GetStyle();
    const ImVec2 below{style.WindowPadding.x, ImGui::GetItemRectMax().y + style.FramePadding.y};
    ImGui::SameLine(0, style.ItemInnerSpacing.x);
    if (small_button(ui, "Recent")) {
        recent_.clear();
        std::error_code ignored;
        for (const std::filesystem::path& file : control::recent_files())
            recent_.push_back({file, std::filesystem::exists(file, ignored)});
        ImGui::OpenPopup("recent");
    }
    hint("The plugins that you have left, and the files that you opened last");

    const ImVec2 room{ImGui::GetIO().DisplaySize.x - 2 * below.x, ImGui::GetIO().DisplaySize.y - below.y};
    const float width = std::min(28 * ImGui::GetFontSize(), room.x);
    ImGui::SetNextWindowPos(below);
    ImGui::SetNextWindowSizeConstraints({width, 0}, {width, room.y});
    if (!ImGui::BeginPopup("recent")) return;
    draw_kept(ui, kept);
    draw_recent(ui);
    ImGui::EndPopup();
}

}  // namespace easel::studio
