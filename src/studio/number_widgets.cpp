#include "studio/number_widgets.h"

#include <algorithm>
#include <cmath>

#include "control/digits.h"
#include "studio/ui.h"

namespace easel::studio {
namespace {

void draw_knob(double fraction) {
    const ImGuiStyle& style = ImGui::GetStyle();
    const ImVec2 first = ImGui::GetItemRectMin();
    const ImVec2 last = ImGui::GetItemRectMax();
    // This is where ImGui has its own knob, so the pointer stays on this one.
    const float half = style.GrabMinSize / 2;
    const float x = std::round(std::lerp(first.x + 2 + half, last.x - 2 - half,
                                         static_cast<float>(fraction > 0 ? std::min(fraction, 1.0) : 0)));
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    canvas.AddRectFilled(first, {x, last.y}, (accent_color & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, 44),
                         style.FrameRounding, ImDrawFlags_RoundCornersLeft);
    canvas.AddRectFilled({x - half, last.y - style.FramePadding.y}, {x + half, last.y},
                         ImGui::GetColorU32(ImGui::IsItemActive() ? ImGuiCol_SliderGrabActive : ImGuiCol_SliderGrab),
                         style.GrabRounding / 2);
}

}  // namespace

std::string number_format(const std::string& shown, double value, Scalar scalar) {
    // ImGui draws nothing after ##, and fills a text field from the conversion alone.
    return is_float(scalar) ? fmt::format("{}##%.{}g", shown, control::exact_digits(value, scalar)) : shown + "##%.0f";
}

bool slide(double& value, const Slider& slider) {
    const auto warped = [&](double number) { return slider.is_log ? std::log(number) : number; };
    const double low = warped(slider.low);
    const double high = warped(slider.high);
    ImGui::PushStyleColor(ImGuiCol_SliderGrab, IM_COL32_BLACK_TRANS);
    ImGui::PushStyleColor(ImGuiCol_SliderGrabActive, IM_COL32_BLACK_TRANS);
    bool changed = false;
    // ImGui's own logarithmic slider cannot reach values smaller than the digits in its format. So this one moves the
    // exponent, except while a value may be typed.
    if (slider.is_log && !ImGui::GetIO().KeyCtrl && !ImGui::GetIO().WantTextInput) {
        double exponent = warped(value);
        changed = ImGui::SliderScalar("##value", ImGuiDataType_Double, &exponent, &low, &high, slider.shown.c_str(),
                                      ImGuiSliderFlags_NoRoundToFormat | ImGuiSliderFlags_NoInput);
        if (changed) value = exponent >= high ? slider.high : (exponent <= low ? slider.low : std::exp(exponent));
    } else {
        changed = ImGui::SliderScalar("##value", ImGuiDataType_Double, &value, &slider.low, &slider.high,
                                      number_format(slider.shown, value, slider.scalar).c_str(),
                                      ImGuiSliderFlags_NoRoundToFormat);
    }
    ImGui::PopStyleColor(2);
    if (!ImGui::IsItemActive() || !ImGui::GetIO().WantTextInput)
        draw_knob(high > low ? (warped(value) / 2 - low / 2) / (high / 2 - low / 2) : 0);
    return changed;
}

bool was_dragged() { return ImGui::IsMouseDown(ImGuiMouseButton_Left) && !ImGui::GetIO().WantTextInput; }

}  // namespace easel::studio
