#include "studio/inspect_tab.h"

#include <algorithm>
#include <cmath>

#include "control/readout.h"
#include "core/text.h"

namespace easel::studio {
namespace {

using control::number_text;
using source::Snapshot;

/// The elements around (x, y), the right way up, one square each.
void draw_magnifier(const Ui& ui, const Snapshot& snapshot, int x, int y) {
    constexpr int reach_x = 10;
    constexpr int reach_y = 3;
    const HostArray& values = snapshot.values;
    const Picture& shown = snapshot.of.picture;
    const float side = std::max(1.0f, ImGui::GetContentRegionAvail().x / (2 * reach_x + 1));
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const auto point = [&](int dx, int dy) {
        return ImVec2(std::floor(corner.x + (dx + reach_x) * side), std::floor(corner.y + (dy + reach_y) * side));
    };
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    for (int dy = -reach_y; dy <= reach_y; ++dy) {
        for (int dx = -reach_x; dx <= reach_x; ++dx) {
            const int column = x + dx;
            const int row = y + (shown.display.flip ? -dy : dy);
            if (column < 0 || row < 0 || column >= shown.layout.extent.width || row >= shown.layout.extent.height)
                continue;
            const std::size_t index = static_cast<std::size_t>(row) * shown.layout.extent.width + column;
            canvas.AddRectFilled(point(dx, dy), point(dx + 1, dy + 1),
                                 display_color(values.bytes().data(), values.format(), index, shown.display));
        }
    }
    canvas.AddRect(point(0, 0), point(1, 1), IM_COL32_BLACK, 0.0f, ImDrawFlags_None, 3.0f);
    canvas.AddRect(point(0, 0), point(1, 1), IM_COL32_WHITE);
    ImGui::Dummy({side * (2 * reach_x + 1), side * (2 * reach_y + 1)});
    ui.map.note("magnifier");
}

void draw_element(const Ui& ui, const Snapshot& snapshot) {
    const auto [x, y] = control::element_at(ui.session.inspected_position(), snapshot.of.picture);
    draw_magnifier(ui, snapshot, x, y);
    const control::Reading reading = control::read_element(snapshot, ui.session.inspected_position());
    ui.fact("At", reading.at_text());
    ui.numbers("Value", reading.numbers);
}

void draw_statistics(const Ui& ui, const Snapshot& snapshot, const control::InspectorRows& rows) {
    const source::Statistics& statistics = snapshot.statistics;
    ImGui::PlotHistogram("##histogram", rows.histogram.data(), static_cast<int>(rows.histogram.size()), 0, nullptr, 0,
                         FLT_MAX, {ImGui::GetContentRegionAvail().x, ImGui::GetFontSize() * 3});
    const Format format = snapshot.values.format();
    ui.numbers("Min, max", {number_text(statistics.min, format), number_text(statistics.max, format)});
    if (!is_float(format.scalar)) return;
    ui.fact("NaN, Inf", fmt::format("{}, {}", statistics.nans, statistics.infinities));
    if (statistics.nans + statistics.infinities > 0) paragraph("NaN is marked magenta, and Inf cyan.", warning_color);
}

void draw_settings(const Ui& ui, const Snapshot& snapshot, const control::InspectorRows& rows) {
    source::PictureSettings settings = ui.session.settings();
    if (int slice = settings.slice.value_or(snapshot.of.slice); snapshot.of.whole.depth > 1) {
        label_row("Slice");
        if (ImGui::SliderInt("##slice", &slice, 0, snapshot.of.whole.depth - 1)) settings.slice = slice;
        ui.map.note("Slice");
    }
    int channel = settings.channel + 1 < std::ssize(rows.channels) ? settings.channel + 1 : 0;
    if (!rows.channels.empty() && ui.choose("Channel", channel, rows.channels)) settings.channel = channel - 1;
    int colormap = static_cast<int>(settings.colormap.value_or(snapshot.of.picture.display.colormap));
    if (rows.has_colormap && ui.choose("Colours", colormap, {colormap_names.begin(), colormap_names.end()}))
        settings.colormap = static_cast<Colormap>(colormap);

    std::array ends = rows.range;
    label_row("Range");
    const float fit_width = ImGui::GetFontSize() * 2.2f;
    ImGui::SetNextItemWidth(-fit_width - ImGui::GetStyle().ItemSpacing.x);
    const double span = std::abs(ends[1] - ends[0]);
    const auto speed = static_cast<float>(std::clamp(span / 200, 1e-37, 1e37));
    const char* const digits = span < std::abs(ends[0]) / 1000 ? "%.15g" : "%.5g";
    if (ImGui::DragScalarN("##range", ImGuiDataType_Double, ends.data(), 2, speed, nullptr, nullptr, digits,
                           ImGuiSliderFlags_NoRoundToFormat))
        settings.range = {ends[0] / snapshot.unit(), ends[1] / snapshot.unit()};
    ui.map.note("Range",
                number_text(ends[0], snapshot.values.format()) + ", " + number_text(ends[1], snapshot.values.format()));
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) settings.range.reset();
    hint("Drag, or double-click to type; right-click to reset.");
    ImGui::SameLine();
    if (ui.button("Fit", fit_width)) settings.range = snapshot.full_range();
    hint("From the least value to the greatest");
    ui.session.set_settings(settings);
}

}  // namespace

void draw_inspect_tab(const Ui& ui) {
    const std::vector<std::string>& names = ui.session.description().pictures;
    const std::shared_ptr<const Snapshot> snapshot = ui.session.status().snapshot;
    if (!snapshot || names.empty()) return paragraph("Waiting for a picture…");
    if (int index = ui.session.selected(); ui.choose("Show", index, names)) return ui.session.select(index);
    const control::InspectorRows rows = control::inspector_rows(*snapshot, ui.session.settings());
    draw_settings(ui, *snapshot, rows);
    ui.fact("Holds", rows.holds);
    if (snapshot->of.is_folded()) paragraph("It is " + snapshot->of.part_text() + ".");
    draw_statistics(ui, *snapshot, rows);
    draw_element(ui, *snapshot);
}

}  // namespace easel::studio
