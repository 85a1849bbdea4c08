#include "studio/file_chooser.h"

#include <algorithm>

#include "control/digits.h"

namespace easel::studio {

using control::FileChoice;

void FileChooser::set_name(std::string_view name) {
    name_[name.copy(name_.data(), name_.size() - 1)] = '\0';
    wants_focus_ = true;
}

void FileChooser::submit(const std::string& text) {
    wants_focus_ = true;
    if (choice_->submit(text) != FileChoice::Step::entered_folder) return;
    folder_ = choice_->folder();
    is_new_folder_ = true;
    selected_.clear();
    // A name to save to goes along into the folder, unless it was the way there.
    if (text == name_.data() || !saves()) set_name(choice_->request().name);
}

void FileChooser::cancel() {
    wants_focus_ = true;
    if (choice_ && !choice_->to_replace().empty()) return choice_->keep();
    choice_.reset();
}

std::optional<std::string> FileChooser::carry_out() {
    std::optional<std::string> outcome = choice_ ? choice_->carry_out() : std::nullopt;
    if (outcome) choice_.reset();
    return outcome;
}

void FileChooser::draw_folder(const Ui& ui) {
    if (ui.button("Up")) submit("../");
    ImGui::SameLine();
    if (ui.button("Home")) submit("~/");
    ImGui::SameLine();
    if (std::error_code ignored; ui.button("Working folder")) submit(std::filesystem::current_path(ignored) / "");
    ImGui::SameLine();
    if (bool all = choice_->lists_all(); ui.checkbox("All files", all)) choice_->list_all(all);
    paragraph(choice_->folder().string());
    ui.map.note("folder", choice_->folder().string());
}

void FileChooser::draw_entries(const Ui& ui) {
    ImGui::PushStyleColor(ImGuiCol_ChildBg, ImGui::GetColorU32(ImGuiCol_WindowBg));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImGui::GetStyle().FramePadding);
    // ImGui's third argument was a bool for the border, and is now flags of which that is the first.
    ImGui::BeginChild("entries", {0, -footer_height_}, 1);
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
    if (std::exchange(is_new_folder_, false)) ImGui::SetScrollY(0);
    const std::vector<FileChoice::Entry>& entries = choice_->entries();
    if (entries.empty())
        paragraph(choice_->lists_all() ? "This folder is empty." : "This folder has no files of this kind.");
    // Entering a folder replaces the entries, so that waits until they have been drawn.
    std::string submitted;
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(entries.size()));
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            const FileChoice::Entry& entry = entries[i];
            const std::string name = entry.is_folder ? entry.name + "/" : entry.name;
            ImGui::PushID(name.c_str());
            list_row({.text = name,
                      .detail = entry.is_folder ? "" : control::bytes_text(entry.size_bytes),
                      .color = entry.is_folder ? accent_color : ImGui::GetColorU32(ImGuiCol_Text),
                      .is_selected = name == selected_});
            ui.map.note("entry " + name);
            ImGui::PopID();
            // The press counts, as the name's field may take the focus before the release.
            if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem) ||
                !ImGui::IsMouseClicked(ImGuiMouseButton_Left))
                continue;
            if (!entry.is_folder || !saves()) set_name(name);
            // Any second click will do, as a slow window cannot time a double one. With the dot, a folder called ~ is
            // not the home folder.
            if (std::exchange(selected_, name) == name) submitted = "./" + name;
        }
    }
    ImGui::EndChild();
    if (!submitted.empty()) submit(submitted);
}

void FileChooser::draw_name(const Ui& ui) {
    const float button_width = ImGui::GetFontSize() * 4.5f;
    // While a button is held, taking the focus would take the click from it.
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left) && std::exchange(wants_focus_, false)) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-2 * (button_width + ImGui::GetStyle().ItemSpacing.x));
    const bool entered = ImGui::InputTextWithHint("##name", "A name or a path", name_.data(), name_.size(),
                                                  ImGuiInputTextFlags_EnterReturnsTrue);
    ui.map.note("file name", name_.data());
    ImGui::SameLine();
    const bool pressed = ImGui::Button(saves() ? "Save" : "Open", {button_width, 0});
    ui.map.note("choose");
    if (entered || pressed) submit(name_.data());
    ImGui::SameLine();
    if (ui.button("Cancel", button_width)) cancel();
}

void FileChooser::draw_question(const Ui& ui) {
    const float button_width = ImGui::GetFontSize() * 4.5f;
    paragraph(choice_->to_replace().filename().string() + " exists already. Replace it?", warning_color);
    ui.map.note("question", choice_->to_replace().string());
    if (ui.button("Replace", button_width)) choice_->replace();
    ImGui::SameLine();
    if (ui.button("Keep it", button_width)) cancel();
}

void FileChooser::draw(const Ui& ui) {
    if (std::optional<control::FileRequest> request = std::exchange(ui.requests.choose_file, std::nullopt)) {
        set_name(choice_.emplace(std::move(*request), folder_).request().name);
        selected_.clear();
        ImGui::OpenPopup("chooser");
    }
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    const float line = ImGui::GetFontSize();
    ImGui::SetNextWindowPos({window.x / 2, window.y / 2}, ImGuiCond_Always, {0.5f, 0.5f});
    ImGui::SetNextWindowSize({std::min(42 * line, window.x - line), std::min(32 * line, window.y - line)});
    if (!ImGui::BeginPopupModal("chooser", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove)) return;
    if (choice_) {
        paragraph(choice_->request().title, ImGui::GetColorU32(ImGuiCol_Text));
        ui.map.note("chooser", choice_->request().title);
        draw_folder(ui);
        draw_entries(ui);
        const float footer_top = ImGui::GetCursorPosY();
        if (!choice_->objection().empty()) {
            paragraph(choice_->objection(), error_color);
            ui.map.note("objection", choice_->objection());
        }
        choice_->to_replace().empty() ? draw_name(ui) : draw_question(ui);
        footer_height_ = ImGui::GetCursorPosY() - footer_top;
    }
    if (!choice_) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

}  // namespace easel::studio
