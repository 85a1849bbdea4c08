#include "studio/inspect_tab.h"

#include <algorithm>
#include <cmath>

#include "control/readout.h"
#include "core/text.h"
#include "plugin/display_settings.h"
#include "studio/number_widgets.h"
#include "studio/plots.h"
#include "studio/result_buttons.h"

namespace easel::studio {
namespace {

using source::Snapshot;

void draw_magnifier(const Ui& ui, const control::Magnified& colors) {
    const int height = static_cast<int>(colors.size());
    const int width = static_cast<int>(colors[0].size());
    const float side = std::max(1.0f, ImGui::GetContentRegionAvail().x / width);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const auto point = [&](int x, int y) {
        return ImVec2(std::floor(corner.x + x * side), std::floor(corner.y + y * side));
    };
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) canvas.AddRectFilled(point(x, y), point(x + 1, y + 1), colors[y][x]);
    }
    const ImVec2 low = point(width / 2, height / 2);
    const ImVec2 high = point(width / 2 + 1, height / 2 + 1);
    canvas.AddRect(low, high, IM_COL32_BLACK, 0.0f, ImDrawFlags_None, 3.0f);
    canvas.AddRect(low, high, IM_COL32_WHITE);
    ImGui::Dummy({side * width, side * height});
    ui.map.note("magnifier");
}

void draw_element(const Ui& ui, const Snapshot& snapshot) {
    draw_magnifier(ui, control::magnified(snapshot, ui.session.inspected_position()));
    const control::Reading reading = control::read_element(snapshot, ui.session.inspected_position());
    ui.fact("At", reading.at_text());
    ui.numbers("Value", ui.preferences.all_digits ? reading.numbers : reading.rounded);
    if (is_float(snapshot.values.format().scalar)) ui.checkbox("All digits", ui.preferences.all_digits);
}

void draw_statistics(const Ui& ui, const Snapshot& snapshot, const control::InspectorRows& rows) {
    const source::Statistics& statistics = snapshot.statistics;
    ImGui::PlotHistogram("##histogram", rows.histogram.data(), static_cast<int>(rows.histogram.size()), 0, nullptr, 0,
                         FLT_MAX, {ImGui::GetContentRegionAvail().x, ImGui::GetFontSize() * 3});
    const Format format = snapshot.values.format();
    const auto text_of = [&](double value) {
        return ui.preferences.all_digits ? control::number_text(value, format)
                                         : control::rounded_text(value, format, statistics.max - statistics.min);
    };
    ui.numbers("Min, max", {text_of(statistics.min), text_of(statistics.max)});
    if (!is_float(format.scalar)) return;
    ui.fact("NaN, Inf", fmt::format("{}, {}", statistics.nans, statistics.infinities));
    if (statistics.nans + statistics.infinities > 0) paragraph("NaN is marked magenta, and Inf cyan.", warning_color);
}

void draw_range(const Ui& ui, const Snapshot& snapshot, std::array<double, 2> ends, source::PictureSettings& settings) {
    const ImGuiStyle& style = ImGui::GetStyle();
    const Format format{needs_double(snapshot.values.format().scalar) ? Scalar::f64 : Scalar::f32, 1};
    label_row("Range");
    const float fit_width = ImGui::GetFontSize() * 2.2f;
    const float room = ImGui::GetContentRegionAvail().x - fit_width - style.ItemSpacing.x - style.ItemInnerSpacing.x;
    const double span = std::abs(ends[1] - ends[0]);
    const auto speed = static_cast<float>(std::clamp(span / 200, 1e-37, 1e37));
    std::vector<std::string> shown;
    ImGui::BeginGroup();
    for (double& end : ends) {
        if (!shown.empty()) ImGui::SameLine(0, style.ItemInnerSpacing.x);
        shown.push_back(control::rounded_text(end, format, span));
        ImGui::SetNextItemWidth(std::max(1.0f, room / 2));
        if (ImGui::DragScalar(&end == ends.data() ? "##low" : "##high", ImGuiDataType_Double, &end, speed, nullptr,
                              nullptr, number_format(shown.back(), end, format.scalar).c_str(),
                              ImGuiSliderFlags_NoRoundToFormat))
            settings.range = {ends[0] / snapshot.unit(), ends[1] / snapshot.unit()};
    }
    ImGui::EndGroup();
    ui.map.note("Range", join(shown));
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) settings.range.reset();
    hint("Drag, or double-click to type; right-click to reset.");
    ImGui::SameLine();
    if (ui.button("Fit", fit_width)) settings.range = snapshot.full_range();
    hint("From the least value to the greatest. With coolwarm, zero stays in the middle.");
}

/// From 0 to `last`. Until the user has chosen, it shows `given`.
void slide_setting(const Ui& ui, const char* label, std::optional<int>& chosen, int given, int last) {
    double value = chosen.value_or(given);
    label_row(label);
    if (slide(value, {.high = 1.0 * last, .shown = fmt::format("{}", value), .scalar = Scalar::i32}) &&
        std::isfinite(value))
        chosen = static_cast<int>(std::clamp<double>(std::round(value), 0, last));
    ui.map.note(label);
}

void draw_figure_settings(const Ui& ui, const source::NamedPicture& shown) {
    source::PictureSettings settings = ui.session.settings();
    int scale = static_cast<int>(settings.scale.value_or(source::scale_of(shown.picture.display)));
    if (ui.choose("Scale", scale, {source::range_scale_names.begin(), source::range_scale_names.end()})) {
        settings.scale = static_cast<source::RangeScale>(scale);
        settings.range.reset();
    }
    if (shown.picture.display.shows_one_channel(shown.picture.layout.format))
        slide_setting(ui, "Contours", settings.contours, shown.contours, plugin::most_contours);
    ui.checkbox("Legend", settings.shows_legend);
    hint("The colour bar and the axes");
    if (bool arrows = settings.arrows.value_or(shown.has_arrows()); shown.may_have_arrows) {
        ImGui::SameLine();
        if (ui.checkbox("Arrows", arrows)) settings.arrows = arrows;
    }
    ui.session.set_settings(settings);
}

void draw_line_profile(const Ui& ui) {
    const std::optional<control::LineProfile> profile = ui.session.line_profile();
    if (!profile) return;
    paragraph("Drag on the picture. The line runs\n" + profile->ends_text() + ".");
    ui.map.note("line", profile->ends_text());
    for (const source::Series& series : profile->series()) draw_chart(ui, series, false);
    draw_save_profile_button(ui, *profile);
}

void draw_settings(const Ui& ui, const Snapshot& snapshot, const control::InspectorRows& rows) {
    source::PictureSettings settings = ui.session.settings();
    if (const int depth = snapshot.of.whole.depth; depth > 1)
        slide_setting(ui, "Slice", settings.slice, snapshot.of.slice, depth - 1);
    int channel = settings.channel + 1 < std::ssize(rows.channels) ? settings.channel + 1 : 0;
    if (!rows.channels.empty() && ui.choose("Channel", channel, rows.channels)) settings.channel = channel - 1;
    int colormap = static_cast<int>(settings.colormap.value_or(snapshot.of.picture.display.colormap));
    if (rows.has_colormap && ui.choose("Colours", colormap, {colormap_names.begin(), colormap_names.end()}))
        settings.colormap = static_cast<Colormap>(colormap);

    draw_range(ui, snapshot, rows.range, settings);
    ui.session.set_settings(settings);
}

}  // namespace

void draw_inspect_tab(const Ui& ui) {
    const std::vector<std::string>& names = ui.session.description().pictures;
    const std::shared_ptr<const Snapshot> snapshot = ui.session.status().snapshot;
    if (!snapshot || names.empty()) return paragraph("Waiting for a picture…");
    const float keep_width =
        ImGui::GetFrameHeight() + ImGui::CalcTextSize("Keep").x + 2 * ImGui::GetStyle().ItemSpacing.x;
    if (int index = ui.session.selected(); ui.choose("Show", index, names, keep_width)) return ui.session.select(index);
    ImGui::SameLine();
    if (bool keeps = ui.session.keeps_inspecting(); ui.checkbox("Keep", keeps)) ui.session.keep_inspecting(keeps);
    hint("Go on showing it while another tab is open");
    const control::InspectorRows rows = control::inspector_rows(*snapshot, ui.session.settings());
    draw_settings(ui, *snapshot, rows);
    if (!ImGui::BeginTabBar("parts")) return;
    const auto part = [&](const char* name, const auto& draw) {
        const bool is_open = ImGui::BeginTabItem(name);
        ui.map.note(name);
        if (!is_open) return false;
        draw();
        ImGui::EndTabItem();
        return true;
    };
    part("Values", [&] {
        if (snapshot->of.is_folded()) paragraph("It is " + snapshot->of.part_text() + ".");
        draw_statistics(ui, *snapshot, rows);
        draw_element(ui, *snapshot);
        ui.fact("Holds", rows.holds);
    });
    part("Figure", [&] { draw_figure_settings(ui, snapshot->of); });
    ui.session.show_profile_line(part("Line profile", [&] { draw_line_profile(ui); }));
    part("Save", [&] { draw_save_values_button(ui); });
    ImGui::EndTabBar();
}

}  // namespace easel::studio
