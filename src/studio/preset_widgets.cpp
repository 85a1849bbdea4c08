#include "studio/preset_widgets.h"

#include <imgui.h>

#include <set>

#include "control/preset.h"
#include "core/files.h"
#include "core/text.h"

namespace easel::studio {

void PresetWidgets::draw_list(control::Session& session) {
    std::set<fs::path> files;
    std::error_code none;
    for (const fs::directory_entry& entry : fs::directory_iterator(control::preset_folder(*session.plan()), none)) {
        if (entry.path().extension() == ".toml") files.insert(entry.path());
    }
    if (files.empty()) ImGui::TextDisabled("None saved yet");
    for (const fs::path& file : files) {
        if (ImGui::Selectable(file.stem().c_str())) message_ = join(session.load_preset(file), "\n");
    }
}

void PresetWidgets::draw_save(const control::Session& session) {
    if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
    const bool entered =
        ImGui::InputTextWithHint("##name", "Name", name_.data(), name_.size(), ImGuiInputTextFlags_EnterReturnsTrue);
    const std::string name = replace_all(trim(name_.data()), "/", "-");
    const fs::path file = control::preset_folder(*session.plan()) / (name + ".toml");
    ImGui::SameLine();
    if ((ImGui::Button(fs::exists(file) ? "Replace" : "Save") || entered) && !name.empty()) {
        ImGui::CloseCurrentPopup();
        fs::create_directories(file.parent_path());
        control::save_preset(file, *session.plan(), session.controls().input);
        message_ = "Saved as " + file.string();
    }
}

void PresetWidgets::draw(control::Session& session) {
    // A failure must not skip the call that ends the popup.
    const auto attempt = [&](const auto& action) {
        try {
            action();
        } catch (const std::runtime_error& error) {
            message_ = error.what();
        }
    };
    const float width = (ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2;
    ImGui::SetNextItemWidth(width);
    if (ImGui::BeginCombo("##presets", "Load preset")) {
        attempt([&] { draw_list(session); });
        ImGui::EndCombo();
    }
    ImGui::SameLine();
    if (ImGui::Button("Save preset", {width, 0})) ImGui::OpenPopup("save");
    if (ImGui::BeginPopup("save")) {
        attempt([&] { draw_save(session); });
        ImGui::EndPopup();
    }
    if (!message_.empty()) ImGui::TextWrapped("%s", message_.c_str());
}

}  // namespace easel::studio
