#include "studio/ui.h"

#include <algorithm>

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

enum class Cut : std::uint8_t { start, end };

std::string cut_to(std::string text, float room, Cut cut) {
    const auto width_of = [](const std::string& each) { return ImGui::CalcTextSize(each.c_str()).x; };
    const auto continues_letter = [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; };
    if (width_of(text) <= room) return text;
    while (!text.empty() && width_of(text + "…") > room) {
        if (cut == Cut::start) {
            text.erase(text.begin(), std::find_if_not(text.begin() + 1, text.end(), continues_letter));
        } else {
            while (text.size() > 1 && continues_letter(text.back())) text.pop_back();
            text.pop_back();
        }
    }
    return cut == Cut::start ? "…" + text : text + "…";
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

bool Ui::choose(const char* label, int& index, const std::vector<std::string>& choices, float spare_width) const {
    label_row(label);
    if (spare_width > 0) ImGui::SetNextItemWidth(-spare_width);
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

void paragraph(std::string_view text, ImU32 color, float right) {
    if (text.empty()) return;
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::PushTextWrapPos(right);
    ImGui::TextUnformatted(text.begin(), text.end());
    ImGui::PopTextWrapPos();
    ImGui::PopStyleColor();
}

bool list_row(const ListRow& row) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const bool is_clicked =
        ImGui::Selectable("##row", row.is_selected, ImGuiSelectableFlags_DontClosePopups, {row.width, 0});
    const float gap = ImGui::GetFontSize();
    const float least_detail = std::min(ImGui::CalcTextSize(row.detail.c_str()).x, row.width / 2);
    const std::string text = cut_to(row.text, row.width - least_detail - gap, Cut::end);
    const std::string detail = cut_to(row.detail, row.width - ImGui::CalcTextSize(text.c_str()).x - gap, Cut::start);
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    canvas.AddText(corner, row.color, text.c_str());
    canvas.AddText({corner.x + row.width - ImGui::CalcTextSize(detail.c_str()).x, corner.y}, dim_color, detail.c_str());
    return is_clicked;
}

void short_line(const std::string& text, float room) { ImGui::TextUnformatted(cut_to(text, room, Cut::end).c_str()); }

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
