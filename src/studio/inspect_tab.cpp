#include "studio/inspect_tab.h"

#include <algorithm>
#include <cmath>

#include "control/readout.h"
#include "core/numbers.h"
#include "core/text.h"

namespace easel::studio {
namespace {

using control::number_text;
using engine::Snapshot;

/// The elements around (x, y), the right way up, one square each.
void draw_magnifier(const Ui& ui, const Snapshot& snapshot, int x, int y) {
    constexpr int reach_x = 10;
    constexpr int reach_y = 3;
    const HostArray& values = snapshot.values;
    const float side = std::max(1.0f, ImGui::GetContentRegionAvail().x / (2 * reach_x + 1));
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const auto point = [&](int dx, int dy) {
        return ImVec2(std::floor(corner.x + (dx + reach_x) * side), std::floor(corner.y + (dy + reach_y) * side));
    };
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    for (int dy = -reach_y; dy <= reach_y; ++dy) {
        for (int dx = -reach_x; dx <= reach_x; ++dx) {
            const int column = x + dx;
            const int row = y + (snapshot.display.flip ? -dy : dy);
            if (column < 0 || row < 0 || column >= snapshot.shown.width || row >= snapshot.shown.height) continue;
            const std::size_t index = static_cast<std::size_t>(row) * snapshot.shown.width + column;
            canvas.AddRectFilled(point(dx, dy), point(dx + 1, dy + 1),
                                 display_color(values.bytes().data(), values.format(), index, snapshot.display));
        }
    }
    canvas.AddRect(point(0, 0), point(1, 1), IM_COL32_BLACK, 0.0f, ImDrawFlags_None, 3.0f);
    canvas.AddRect(point(0, 0), point(1, 1), IM_COL32_WHITE);
    ImGui::Dummy({side * (2 * reach_x + 1), side * (2 * reach_y + 1)});
    ui.map.note("magnifier");
}

void draw_element(const Ui& ui, const Snapshot& snapshot) {
    const HostArray& values = snapshot.values;
    auto [x, y] = control::element_at(ui.facts.pointer, snapshot.shown, snapshot.display.flip);
    draw_magnifier(ui, snapshot, x, y);
    const bool is_folded = snapshot.shown.width != values.extent().width;
    if (is_folded) x += std::exchange(y, 0) * snapshot.shown.width;
    std::vector<std::string> numbers(values.format().channels);
    for (int c = 0; c < values.format().channels; ++c) numbers[c] = number_text(values.at(x, y, 0, c), values.format());
    ui.fact("At", is_folded ? std::to_string(x) : fmt::format("{}, {}", x, y));
    ui.numbers("Value", numbers);
}

void draw_statistics(const Ui& ui, const Snapshot& snapshot) {
    const engine::Statistics& statistics = snapshot.statistics;
    // The square root keeps small bins in sight beside a large one.
    std::array heights = statistics.histogram;
    for (float& height : heights) height = std::sqrt(height);
    ImGui::PlotHistogram("##histogram", heights.data(), static_cast<int>(heights.size()), 0, nullptr, 0, FLT_MAX,
                         {ImGui::GetContentRegionAvail().x, ImGui::GetFontSize() * 3});
    const Format format = snapshot.values.format();
    ui.numbers("Min, max", {number_text(statistics.min, format), number_text(statistics.max, format)});
    if (!is_float(format.scalar)) return;
    ui.fact("NaN, Inf", fmt::format("{}, {}", statistics.nans, statistics.infinities));
    if (statistics.nans + statistics.infinities > 0) paragraph("NaN is marked magenta, and Inf cyan.", warning_color);
}

}  // namespace

void InspectTab::draw_source(const Ui& ui, const Snapshot& snapshot) {
    std::vector<std::string> names;
    for (const plugin::Resource& resource : ui.session.plan()->resources) {
        if (resource.format.channels <= 4) names.push_back(resource.settings.name);
    }
    int index = static_cast<int>((std::ranges::find(names, inspection_.resource) - names.begin()) % names.size());
    if (ui.choose("Show", index, names)) inspection_ = {.resource = names[index]};
    if (snapshot.slices > 1) {
        label_row("Slice");
        ImGui::SliderInt("##slice", &inspection_.slice, 0, snapshot.slices - 1);
        ui.map.note("Slice");
    }
    const int channels = snapshot.values.format().channels;
    if (channels == 1) return;
    std::vector<std::string> channel_names{"all", "x (red)", "y (green)", "z (blue)", "w (alpha)"};
    channel_names.resize(channels + 1);
    int channel = inspection_.channel < channels ? inspection_.channel + 1 : 0;
    if (ui.choose("Channel", channel, channel_names)) inspection_.channel = channel - 1;
}

void InspectTab::draw_mapping(const Ui& ui, const Snapshot& snapshot) {
    int colormap = static_cast<int>(inspection_.colormap.value_or(snapshot.display.colormap));
    // A colour map acts on one channel.
    if ((snapshot.values.format().channels == 1 || inspection_.channel >= 0) &&
        ui.choose("Colours", colormap, {colormap_names.begin(), colormap_names.end()}))
        inspection_.colormap = static_cast<Colormap>(colormap);

    // In stored units, as the other figures are.
    const Format format = snapshot.values.format();
    const auto unit = static_cast<float>(format.encoding == Encoding::plain ? 1 : range_of(format.scalar).highest);
    const ValueRange range = inspection_.range.value_or(snapshot.display.range);
    std::array ends{range.low * unit, range.high * unit};
    label_row("Range");
    const float fit_width = ImGui::GetFontSize() * 2.2f;
    ImGui::SetNextItemWidth(-fit_width - ImGui::GetStyle().ItemSpacing.x);
    const float speed = std::max(1e-30f, std::abs(ends[1] - ends[0]) / 200);
    if (ImGui::DragFloat2("##range", ends.data(), speed, 0, 0, "%.5g", ImGuiSliderFlags_NoRoundToFormat))
        inspection_.range = {ends[0] / unit, ends[1] / unit};
    ui.map.note("Range", fmt::format("{}, {}", ends[0], ends[1]));
    ImGui::SameLine();
    if (ui.button("Fit", fit_width)) inspection_.range = snapshot.full_range();
    hint("From the least value to the greatest");
}

void InspectTab::draw(const Ui& ui) {
    const std::shared_ptr<const Snapshot>& snapshot = ui.session.status().snapshot;
    if (!snapshot || ui.session.plan() == nullptr) return paragraph("Waiting for a frame…");
    draw_source(ui, *snapshot);
    draw_mapping(ui, *snapshot);
    ui.fact("Holds", to_string(snapshot->values.extent()) +
                         (snapshot->slices > 1 ? fmt::format("x{} ", snapshot->slices) : " ") +
                         snapshot->values.format().name());
    if (snapshot->shown.width != snapshot->values.extent().width) {
        const std::size_t left_out = snapshot->values.extent().count() - snapshot->shown.count();
        paragraph(fmt::format("Folded into rows of {}{}.", snapshot->shown.width,
                              left_out > 0 ? fmt::format(", without the last {}", left_out) : ""));
    }
    draw_statistics(ui, *snapshot);
    draw_element(ui, *snapshot);
}

}  // namespace easel::studio
