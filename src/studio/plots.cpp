#include "studio/plots.h"

#include "control/chart.h"
#include "studio/drawing_painter.h"

namespace easel::studio {

void draw_chart(const Ui& ui, const source::Series& series, bool shows_latest) {
    const control::Chart chart = control::chart_of(series);
    ui.fact(series.label.c_str(), shows_latest ? chart.latest : "");
    const float line = std::round(0.875f * ImGui::GetTextLineHeight());
    const float caption_lines = chart.caption.empty() ? 0 : 1;
    ImGui::Dummy({ImGui::GetContentRegionAvail().x, (8 + caption_lines) * line});
    ui.map.note("plot " + series.label, fmt::format("{:.4g} to {:.4g}", chart.y.low, chart.y.high));
    if (!ImGui::IsItemVisible()) return;

    const auto [left, top, right, bottom] = control::chart_margins;
    const ImVec2 corner(ImGui::GetItemRectMin().x + left * line, ImGui::GetItemRectMin().y + top * line);
    const ImVec2 size(ImGui::GetItemRectSize().x - (left + right) * line, (8 - top - bottom) * line);
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    paint_drawing(chart.drawing, canvas, corner, size, line);
    paint_drawing({.texts = {{chart.caption, {0.5, 1, 0, bottom + 0.5}, 0.5, dim_color}}}, canvas, corner, size, line);
}

void draw_plots(const Ui& ui) {
    for (const source::Series& series : ui.session.status().plots) draw_chart(ui, series, true);
}

}  // namespace easel::studio
