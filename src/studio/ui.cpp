#include "studio/ui.h"

#include "core/text.h"

namespace easel::studio {
namespace {

float label_width() { return ImGui::GetFontSize() * 6.2f; }

void start_value_column(float row_start) {
    if (ImGui::GetItemRectSize().x < label_width() - ImGui::GetStyle().ItemSpacing.x / 2) {
        ImGui::SameLine();
        ImGui::SetCursorPosX(row_start + label_width());
    }
}

}  // namespace

bool Ui::button(const char* label, float width) const {
    const bool pressed = ImGui::Button(label, {width, 0});
    map.note(label);
    return pressed;
}

bool Ui::checkbox(const char* label, bool& value) const {
    const bool changed = ImGui::Checkbox(label, &value);
    map.note(label);
    return changed;
}

bool Ui::choose(const char* label, int& index, const std::vector<std::string>& choices) const {
    label_row(label);
    ImGui::PushID(label);
    const int before = index;
    if (ImGui::BeginCombo("##choice", choices.at(index).c_str(), ImGuiComboFlags_HeightLarge)) {
        for (int i = 0; i < static_cast<int>(choices.size()); ++i) {
            ImGui::PushID(i);
            if (ImGui::Selectable(choices[i].c_str(), i == before)) index = i;
            map.note("choice " + choices[i]);
            ImGui::PopID();
        }
        ImGui::EndCombo();
    } else {
        map.note(label, choices[index]);
    }
    ImGui::PopID();
    return index != before;
}

void Ui::fact(const char* label, const std::string& value) const {
    const float row_start = ImGui::GetCursorPosX();
    ImGui::TextDisabled("%s", label);
    start_value_column(row_start);
    ImGui::TextWrapped("%s", value.c_str());
    map.note(label, value);
}

void Ui::numbers(const char* label, const std::vector<std::string>& values) const {
    const std::string line = join(values);
    const bool fits = ImGui::CalcTextSize(line.c_str()).x <= ImGui::GetContentRegionAvail().x - label_width();
    fact(label, fits ? line : join(values, "\n"));
}

void message(std::string_view text, ImU32 color) {
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, ImGui::GetStyle().ItemSpacing.y / 2});
    for (const std::string_view line : split(text, '\n')) {
        if (line.find_first_not_of(" |^~") != std::string_view::npos) paragraph(trim(line), color);
    }
    ImGui::PopStyleVar();
}

void paragraph(std::string_view text, ImU32 color) {
    if (text.empty()) return;
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::PushTextWrapPos();
    ImGui::TextUnformatted(text.begin(), text.end());
    ImGui::PopTextWrapPos();
    ImGui::PopStyleColor();
}

void divider() {
    ImGui::Spacing();
    ImGui::Separator();
    ImGui::Spacing();
}

void label_row(const char* label) {
    const float row_start = ImGui::GetCursorPosX();
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted(label);
    start_value_column(row_start);
    ImGui::SetNextItemWidth(-FLT_MIN);
}

float share_of_row(int count) {
    return (ImGui::GetContentRegionAvail().x - (count - 1) * ImGui::GetStyle().ItemSpacing.x) / count;
}

void hint(const char* text) {
    if (!ImGui::IsItemHovered() || ImGui::IsAnyItemActive()) return;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(ImGui::GetFontSize() * 20);
    ImGui::TextUnformatted(text);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

}  // namespace easel::studio
