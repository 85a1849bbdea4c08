#include "studio/param_widgets.h"

#include <imgui.h>

#include <algorithm>
#include <cmath>

namespace easel::studio {
namespace {

using plugin::Numbers;
using plugin::Param;

bool edit_choice(const Param& param, Numbers& value) {
    const auto current = static_cast<std::size_t>(value[0]);
    if (!ImGui::BeginCombo("##value", param.choices[current].c_str())) return false;
    for (std::size_t i = 0; i < param.choices.size(); ++i) {
        ImGui::PushID(static_cast<int>(i));
        if (ImGui::Selectable(param.choices[i].c_str(), i == current)) value[0] = static_cast<double>(i);
        ImGui::PopID();
    }
    ImGui::EndCombo();
    return value[0] != static_cast<double>(current);
}

bool edit_color(Numbers& value) {
    std::array<float, 4> color{};
    std::ranges::transform(value, color.begin(), [](double channel) { return static_cast<float>(channel); });
    const ImGuiColorEditFlags flags =
        ImGuiColorEditFlags_DisplayHex | (value.size() == 3 ? ImGuiColorEditFlags_NoAlpha : 0);
    if (!ImGui::ColorEdit4("##value", color.data(), flags)) return false;
    std::copy_n(color.begin(), value.size(), value.begin());
    return true;
}

bool edit_numbers(const Param& param, Numbers& value) {
    const char* format = is_float(param.scalar) ? "%.4g" : "%.0f";
    const int count = static_cast<int>(value.size());
    if (param.min && param.max) {
        const ImGuiSliderFlags flags =
            ImGuiSliderFlags_NoRoundToFormat | (param.log ? ImGuiSliderFlags_Logarithmic : 0);
        // A logarithmic slider takes its smallest step from the digits in the format.
        if (param.log && is_float(param.scalar)) format = "%.6g";
        return ImGui::SliderScalarN("##value", ImGuiDataType_Double, value.data(), count, &*param.min, &*param.max,
                                    format, flags);
    }
    const double speed =
        is_float(param.scalar) ? std::max(0.005, std::abs(value[0]) / 100) : std::max(0.2, std::abs(value[0]) / 100);
    const ImGuiSliderFlags flags = is_float(param.scalar) ? ImGuiSliderFlags_NoRoundToFormat : 0;
    return ImGui::DragScalarN("##value", ImGuiDataType_Double, value.data(), count, static_cast<float>(speed), nullptr,
                              nullptr, format, flags);
}

bool edit(const Param& param, Numbers& value) {
    if (param.trigger) {
        value[0] = 1;
        return ImGui::Button(param.name.c_str(), {-FLT_MIN, 0});
    }
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted(param.name.c_str());
    const float label_width = ImGui::GetFontSize() * 6.5f;
    if (ImGui::GetItemRectSize().x < label_width - ImGui::GetStyle().ItemSpacing.x) ImGui::SameLine(label_width);
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (!param.choices.empty()) return edit_choice(param, value);
    if (param.color) return edit_color(value);
    if (!param.is_bool || value.size() > 1) return edit_numbers(param, value);
    bool checked = value[0] != 0;
    const bool changed = ImGui::Checkbox("##value", &checked);
    value[0] = checked ? 1 : 0;
    return changed;
}

void draw_param(control::Session& session, const Param& param) {
    Numbers value = engine::value_of(param, session.controls().input.params);
    ImGui::PushID(param.name.c_str());
    ImGui::BeginGroup();
    if (edit(param, value)) session.set_param(param, value);
    ImGui::EndGroup();
    if (ImGui::IsItemHovered() && !ImGui::IsAnyItemActive()) {
        if (ImGui::IsMouseClicked(ImGuiMouseButton_Right)) session.reset_param(param);
        ImGui::BeginTooltip();
        ImGui::PushTextWrapPos(ImGui::GetFontSize() * 20);
        if (!param.help.empty()) ImGui::TextUnformatted(param.help.c_str());
        ImGui::TextDisabled("Right-click to reset; Ctrl-click to type.");
        ImGui::PopTextWrapPos();
        ImGui::EndTooltip();
    }
    ImGui::PopID();
}

}  // namespace

void draw_params(control::Session& session) {
    const std::vector<Param>& params = session.status().plugin->plan.params;
    if (params.empty()) ImGui::TextDisabled("This plugin has no parameters.");
    const auto draw_group = [&](const std::string& group) {
        for (const Param& param : params) {
            if (param.group == group) draw_param(session, param);
        }
    };
    draw_group("");
    for (const Param& param : params) {
        const bool opens_group =
            !param.group.empty() && &*std::ranges::find(params, param.group, &Param::group) == &param;
        if (opens_group && ImGui::CollapsingHeader(param.group.c_str(), ImGuiTreeNodeFlags_DefaultOpen))
            draw_group(param.group);
    }
}

}  // namespace easel::studio
