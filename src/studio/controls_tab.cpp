#include "studio/controls_tab.h"

#include <algorithm>
#include <set>

#include "core/files.h"
#include "core/text.h"
#include "studio/param_widgets.h"
#include "studio/plots.h"
#include "studio/result_buttons.h"

namespace easel::studio {
namespace {

void draw_navigation(const Ui& ui) {
    const std::string usage = ui.session.navigation_help();
    if (usage.empty()) return;
    const float width = share_of_row(2);
    ImGui::BeginDisabled(!ui.session.can_undo());
    if (ui.button("Undo move", width)) ui.session.undo_navigation();
    ImGui::EndDisabled();
    ImGui::SameLine();
    if (ui.button("Home view", width)) ui.session.navigate_home();
    hint(usage.c_str());
}

void draw_preset_list(const Ui& ui) {
    std::set<fs::path> files;
    std::error_code none;
    for (const fs::directory_entry& entry : fs::directory_iterator(ui.session.preset_folder(), none)) {
        if (entry.path().extension() == ".toml") files.insert(entry.path());
    }
    if (files.empty()) ImGui::TextDisabled("None saved yet");
    for (const fs::path& file : files) {
        if (ImGui::Selectable(file.stem().c_str())) ui.requests.preset = file;
        ui.map.note("preset " + file.stem().string());
    }
    if (!files.empty()) ImGui::TextDisabled("Kept in %s", files.begin()->parent_path().c_str());
}

void draw_resolution(const Ui& ui, std::array<int, 2>& typed) {
    control::Preferences& preferences = ui.preferences;
    if (ui.session.is_loaded() && !ui.session.description().follows_window)
        return ui.fact("Resolution", ui.session.status().has_clock ? "set by the plugin" : "set by the program");
    int mode = static_cast<int>(preferences.resolution);
    bool changed = ui.choose("Resolution", mode, {"Follow the window", "Scaled", "Fixed"});
    preferences.resolution = static_cast<control::Resolution>(mode);
    if (preferences.resolution == control::Resolution::scaled) {
        constexpr std::array scales{0.125, 0.25, 0.5, 0.75, 1.5, 2.0};
        int index = static_cast<int>(
            std::ranges::min_element(scales, {}, [&](double scale) { return std::abs(scale - preferences.scale); }) -
            scales.begin());
        changed = ui.choose("Scale", index, {"1/8", "1/4", "1/2", "3/4", "1.5", "2"}) || changed;
        preferences.scale = scales[index];
    } else if (preferences.resolution == control::Resolution::fixed) {
        label_row("Pixels");
        // What is typed counts only once it is finished, or each digit would be a resolution of its own.
        if (typed[0] == 0 && !ImGui::IsAnyItemActive()) typed = {preferences.fixed.width, preferences.fixed.height};
        ImGui::InputInt2("##pixels", typed.data());
        ui.map.note("Pixels");
        if (ImGui::IsItemDeactivatedAfterEdit()) {
            preferences.fixed = {std::clamp(typed[0], 1, 16384), std::clamp(typed[1], 1, 16384)};
            typed = {preferences.fixed.width, preferences.fixed.height};
            changed = true;
        }
    }
    if (changed) ui.requests.refit = true;
}

void draw_window_options(const Ui& ui, std::array<int, 2>& typed_size) {
    const bool open = ImGui::CollapsingHeader("Window");
    ui.map.note("Window");
    if (!open) return;
    draw_resolution(ui, typed_size);
    ui.checkbox("Wait for the screen's refresh (vsync)", ui.preferences.vsync);
    ui.checkbox("Record in real time", ui.preferences.records_real_time);
    hint("Each picture lasts as long as it was shown. Otherwise each is one frame of the video, however slow it was.");
    const float width = share_of_row(2);
    if (ui.button("Full screen", width)) ui.requests.toggle_full_screen = true;
    ImGui::SameLine();
    if (ui.button("Hide panel", width)) ui.preferences.panel = false;
    if (ui.button("Screenshot", width)) ui.requests.screenshot = true;
    ImGui::SameLine();
    if (ui.button("Keys", width)) ui.requests.show_keys = true;
    if (ui.button("Save the picture as…", -FLT_MIN)) ui.requests.save_picture_as = true;
}

}  // namespace

void ControlsTab::draw_save_preset(const Ui& ui) {
    if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(ImGui::GetFontSize() * 11);
    const bool entered = ImGui::InputTextWithHint("##name", "Name", preset_name_.data(), preset_name_.size(),
                                                  ImGuiInputTextFlags_EnterReturnsTrue);
    const std::string name = replace_all(trim(preset_name_.data()), "/", "-");
    const fs::path folder = ui.session.preset_folder();
    const fs::path file = name.empty() ? unused_path(folder / "preset", ".toml") : folder / (name + ".toml");
    ImGui::SameLine();
    if (!ui.button(fs::exists(file) ? "Replace" : "Save") && !entered) return;
    ImGui::CloseCurrentPopup();
    fs::create_directories(file.parent_path());
    ui.session.save_preset(file);
    ui.announce("Saved " + file.string());
}

void ControlsTab::draw_presets(const Ui& ui) {
    // A failure must not skip the call that ends the popup.
    const auto popup = [&](const char* name, const auto& contents) {
        if (!ImGui::BeginPopup(name)) return;
        try {
            contents();
        } catch (const std::runtime_error& error) {
            ImGui::CloseCurrentPopup();
            ui.announce(error.what());
        }
        ImGui::EndPopup();
    };
    const float width = share_of_row(2);
    if (!ui.session.preset_folder().empty()) {
        if (ui.button("Load preset", width)) ImGui::OpenPopup("load");
        ImGui::SameLine();
        if (ui.button("Save preset", width)) ImGui::OpenPopup("save");
    }
    if (ui.button("Defaults", width)) ui.session.reset_params();
    hint("Put every parameter back to its default");
    if (ui.commands.command_line) {
        ImGui::SameLine();
        if (ui.button("Copy command", width)) {
            const std::string command = ui.commands.command_line();
            ImGui::SetClipboardText(command.c_str());
            ui.announce("Copied: " + command);
        }
        hint("Copy the command line that opens the plugin as it is now");
    }
    popup("load", [&] { draw_preset_list(ui); });
    popup("save", [&] { draw_save_preset(ui); });
}

void ControlsTab::draw(const Ui& ui) {
    if (ui.session.is_loaded()) {
        paragraph(ui.session.description().text);
        draw_params(ui);
        for (const auto& [label, value] : ui.session.status().texts) ui.fact(label.c_str(), value);
        draw_plots(ui);
        draw_measures_button(ui);
        if (ui.draw_own_widgets) ui.draw_own_widgets();
        for (const std::string& warning : ui.session.status().warnings) paragraph(warning, warning_color);
        divider();
        draw_navigation(ui);
        draw_presets(ui);
        draw_state_buttons(ui);
        ImGui::Spacing();
    }
    draw_window_options(ui, typed_size_);
}

}  // namespace easel::studio
