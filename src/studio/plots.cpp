#include "studio/plots.h"

#include "control/chart.h"

namespace easel::studio {
namespace {

void draw_chart(const control::Chart& chart) {
    const float line = ImGui::GetTextLineHeight();
    const float margin = line / 4;
    ImGui::Dummy({ImGui::GetContentRegionAvail().x, 7 * line});
    if (!ImGui::IsItemVisible()) return;
    const ImVec2 low = ImGui::GetItemRectMin();
    const ImVec2 high(ImGui::GetItemRectMax().x, ImGui::GetItemRectMax().y - line);
    const auto place = [&](double x, double y) {
        return ImVec2(std::lerp(low.x + margin, high.x - margin, static_cast<float>(x)),
                      std::lerp(high.y - margin, low.y + margin, static_cast<float>(y)));
    };
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    canvas.AddRectFilled(low, high, ImGui::GetColorU32(ImGuiCol_FrameBg), ImGui::GetStyle().FrameRounding);

    const ImU32 band_color = (accent_color & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, 80);
    const float band_width = (high.x - low.x) / static_cast<float>(chart.points.size() + 1);
    std::vector<ImVec2> means;
    for (const control::Chart::Point& point : chart.points) {
        const ImVec2 top = place(point.x, point.greatest);
        const ImVec2 bottom = place(point.x, point.least);
        canvas.AddRectFilled({top.x - band_width / 2, top.y}, {top.x + band_width / 2, bottom.y}, band_color);
        means.push_back(place(point.x, point.mean));
    }
    canvas.AddPolyline(means.data(), static_cast<int>(means.size()), accent_color, ImDrawFlags_None, line / 12);
    if (!means.empty()) canvas.AddCircleFilled(means.back(), line / 7, accent_color);

    canvas.AddText({low.x + margin, low.y}, dim_color, chart.top.c_str());
    canvas.AddText({low.x + margin, high.y - line}, dim_color, chart.bottom.c_str());
    canvas.AddText({low.x, high.y}, dim_color, chart.left.c_str());
    canvas.AddText({high.x - ImGui::CalcTextSize(chart.right.c_str()).x, high.y}, dim_color, chart.right.c_str());
}

}  // namespace

void draw_plots(const Ui& ui) {
    for (const source::Series& series : ui.session.status().plots) {
        const control::Chart chart = control::chart_of(series);
        ui.fact(series.label.c_str(), chart.latest);
        draw_chart(chart);
        ui.map.note("plot " + series.label, chart.bottom + " to " + chart.top);
    }
}

}  // namespace easel::studio
