#include "studio/param_widgets.h"

#include <algorithm>
#include <cmath>

#include "control/widget.h"
#include "core/text.h"
#include "studio/number_widgets.h"

namespace easel::studio {
namespace {

using control::Widget;
using plugin::Numbers;
using plugin::Param;

bool edit_color(Numbers& value) {
    std::array<float, 4> color{};
    std::ranges::transform(value, color.begin(), [](double channel) { return static_cast<float>(channel); });
    const ImGuiColorEditFlags flags = ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_NoOptions |
                                      (value.size() == 3 ? ImGuiColorEditFlags_NoAlpha : 0);
    if (!ImGui::ColorEdit4("##value", color.data(), flags)) return false;
    std::copy_n(color.begin(), value.size(), value.begin());
    return true;
}

bool edit_number(const Param& param, double& number) {
    const std::string shown = control::shown_text(param, number);
    if (control::widget_for(param) != Widget::fields)
        return slide(number, {*param.min, *param.max, param.log, shown, param.scalar});
    const bool real = is_float(param.scalar);
    const auto speed = static_cast<float>(std::max(real ? 0.005 : 0.2, std::abs(number) / 100));
    const std::string format = number_format(shown, number, param.scalar);
    return ImGui::DragScalar("##value", ImGuiDataType_Double, &number, speed, nullptr, nullptr, format.c_str(),
                             real ? ImGuiSliderFlags_NoRoundToFormat : 0);
}

bool edit_numbers(const Param& param, Numbers& value) {
    const int count = static_cast<int>(value.size());
    const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
    const float width = (ImGui::GetContentRegionAvail().x - gap * (count - 1)) / count;
    bool changed = false;
    ImGui::BeginGroup();
    for (int i = 0; i < count; ++i) {
        if (i > 0) ImGui::SameLine(0, gap);
        ImGui::PushID(i);
        ImGui::SetNextItemWidth(std::max(1.0f, width));
        if (edit_number(param, value[i])) {
            if (was_dragged()) value[i] = control::dragged_value(param, value[i]);
            changed = true;
        }
        ImGui::PopID();
    }
    ImGui::EndGroup();
    return changed;
}

/// Both components at once, with y upwards.
bool edit_on_pad(const Ui& ui, const Param& param, Numbers& value, float left) {
    ImGui::SetCursorScreenPos({left, ImGui::GetCursorScreenPos().y});
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size{std::max(1.0f, ImGui::GetContentRegionAvail().x), ImGui::GetFontSize() * 5};
    ImGui::InvisibleButton("pad", size);
    ui.map.note(param.name + " pad");
    const bool held = ImGui::IsItemActive();
    if (held) {
        const ImVec2 pointer = ImGui::GetIO().MousePos;
        value = {std::lerp(*param.min, *param.max, double{(pointer.x - corner.x) / size.x}),
                 std::lerp(*param.max, *param.min, double{(pointer.y - corner.y) / size.y})};
        for (double& number : value) number = control::dragged_value(param, number);
    }
    const auto place = [&](double number) {
        return static_cast<float>(std::clamp((number - *param.min) / (*param.max - *param.min), 0.0, 1.0));
    };
    const ImVec2 dot{corner.x + size.x * place(value[0]), corner.y + size.y * (1 - place(value[1]))};
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    canvas.AddRectFilled(corner, ImGui::GetItemRectMax(), ImGui::GetColorU32(ImGuiCol_FrameBg),
                         ImGui::GetStyle().FrameRounding);
    canvas.AddLine({dot.x, corner.y}, {dot.x, corner.y + size.y}, ImGui::GetColorU32(ImGuiCol_Border));
    canvas.AddLine({corner.x, dot.y}, {corner.x + size.x, dot.y}, ImGui::GetColorU32(ImGuiCol_Border));
    canvas.AddCircleFilled(dot, ImGui::GetFontSize() / 3.5f, accent_color);
    return held;
}

bool edit(const Ui& ui, const Param& param, Numbers& value) {
    const std::string label = control::label_of(param);
    const Widget widget = control::widget_for(param);
    if (widget == Widget::button) {
        value[0] = 1;
        return ui.button(label.c_str(), -FLT_MIN);
    }
    if (widget == Widget::choice) {
        int index = static_cast<int>(value[0]);
        const bool changed = ui.choose(label.c_str(), index, param.choices);
        value[0] = index;
        return changed;
    }
    label_row(label.c_str());
    const float left = ImGui::GetCursorScreenPos().x;
    bool changed = false;
    if (widget == Widget::checkbox) {
        bool checked = value[0] != 0;
        changed = ImGui::Checkbox("##value", &checked);
        value[0] = checked ? 1 : 0;
    } else {
        changed = widget == Widget::color ? edit_color(value) : edit_numbers(param, value);
    }
    ui.map.note(label, param.format(value));
    return (widget == Widget::pad && edit_on_pad(ui, param, value, left)) || changed;
}

void draw_param(const Ui& ui, const Param& param) {
    Numbers value = ui.session.value_of(param);
    ImGui::PushID(param.name.c_str());
    ImGui::BeginGroup();
    if (edit(ui, param, value)) ui.session.set_param(param, value);
    ImGui::EndGroup();
    if (ImGui::IsItemHovered()) {
        if (ImGui::IsMouseClicked(ImGuiMouseButton_Right)) ui.session.reset_param(param);
        const bool typed = control::widget_for(param) >= Widget::sliders;
        const std::string usage =
            param.trigger ? "" : (typed ? "Right-click to reset. Ctrl-click to type." : "Right-click to reset.");
        if (const std::string text(trim(param.help + "\n" + usage)); !text.empty()) hint(text.c_str());
    }
    ImGui::PopID();
}

}  // namespace

void draw_params(const Ui& ui) {
    const std::vector<Param>& params = ui.session.description().params;
    if (params.empty() && ui.session.status().has_clock) paragraph("This plugin has no parameters.");
    const auto draw_group = [&](const std::string& group) {
        for (const Param& param : params) {
            if (param.group == group) draw_param(ui, param);
        }
    };
    draw_group("");
    for (const Param& param : params) {
        if (param.group.empty() || &*std::ranges::find(params, param.group, &Param::group) != &param) continue;
        const bool open = ImGui::CollapsingHeader((param.group + "##group").c_str(), ImGuiTreeNodeFlags_DefaultOpen);
        ui.map.note("group " + param.group);
        if (open) draw_group(param.group);
    }
}

}  // namespace easel::studio
