#include "studio/profile_tab.h"

#include <algorithm>
#include <cmath>

#include "control/digits.h"

namespace easel::studio {
namespace {

constexpr std::size_t graphed_frames = control::PassHistory::most_frames;

/// From zero to a round time, with the newest on the right.
void draw_graph(const Ui& ui, const std::string& pass, const std::vector<float>& times_ms) {
    const double top_ms = control::scale_top(times_ms.empty() ? 0 : std::ranges::max(times_ms));
    const std::string top = control::rounded_text(top_ms, 3) + " ms";
    const float line = ImGui::GetTextLineHeight();
    ImGui::Dummy({ImGui::GetContentRegionAvail().x, 3 * line});
    ui.map.note("graph " + pass, top);
    hint(fmt::format("The last {} frames that were shown", graphed_frames).c_str());
    const ImVec2 low{ImGui::GetItemRectMin().x + 3.8f * line, ImGui::GetItemRectMin().y};
    const ImVec2 high = ImGui::GetItemRectMax();
    const auto height_of = [&](double share) {
        return std::round(std::lerp(high.y - line / 2, low.y + line / 2, static_cast<float>(share)));
    };
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    canvas.AddRectFilled(low, high, ImGui::GetColorU32(ImGuiCol_FrameBg), ImGui::GetStyle().FrameRounding);
    for (const double share : {0.0, 0.5, 1.0})
        canvas.AddLine({low.x, height_of(share)}, {high.x - 1, height_of(share)}, ImGui::GetColorU32(ImGuiCol_Border));
    canvas.AddText({low.x - line / 3 - ImGui::CalcTextSize(top.c_str()).x, low.y}, dim_color, top.c_str());
    canvas.AddText({low.x - line / 3 - ImGui::CalcTextSize("0").x, high.y - line}, dim_color, "0");

    std::vector<ImVec2> points;
    for (const float time_ms : times_ms) {
        const auto age = static_cast<float>(times_ms.size() - 1 - points.size());
        points.emplace_back(std::lerp(high.x - line / 4, low.x + line / 4, age / (graphed_frames - 1)),
                            height_of(time_ms / top_ms));
    }
    canvas.AddPolyline(points.data(), static_cast<int>(points.size()), accent_color, ImDrawFlags_None, line / 16);
    if (!points.empty()) canvas.AddCircleFilled(points.back(), line / 8, accent_color);
}

std::string time_text(std::optional<double> elapsed_ms) {
    return elapsed_ms ? control::duration_text(*elapsed_ms) : "paused; Step times it";
}

void draw_step(const Ui& ui, const source::StepProfile& step) {
    ui.fact("Launch",
            fmt::format("{} blocks of {}", plugin::to_string(step.shape.grid), plugin::to_string(step.shape.block)));
    if (step.usage)
        ui.fact("Uses",
                fmt::format("{} registers, {:.0f}% occupancy", step.usage->registers, 100 * step.usage->occupancy));
}

void draw_specializing(const Ui& ui) {
    bool enabled = ui.session.specializes();
    if (ui.checkbox("Specialize", enabled)) ui.session.set_specializing(enabled);
    hint("Compile the sizes and whole-number parameters in as constants. The last bits may differ.");
    const std::string state(ui.session.specializing_text());
    ImGui::SameLine();
    ImGui::TextDisabled("%s", state.c_str());
    ui.map.note("specializing", state);
}

void draw_tuner(const Ui& ui) {
    const source::Status& status = ui.session.status();
    ImGui::BeginDisabled(status.tuning || !ui.session.controls().halted_by.empty());
    if (ui.button(status.tuning ? "Tuning…###tune" : "Tune launches###tune", share_of_row(1))) ui.session.tune();
    ImGui::EndDisabled();
    hint("Time the legal block shapes on a copy of the plugin, and keep the fastest that gives the same output");
    if (!status.tunings) return;
    for (const std::string& line : *status.tunings) {
        paragraph(line);
        ui.map.note(fmt::format("tuning {}", &line - status.tunings->data()), line);
    }
}

}  // namespace

void ProfileTab::draw(const Ui& ui) {
    const source::Status& status = ui.session.status();
    if (status.passes.empty()) return paragraph("Nothing has run yet.");
    history_.follow(status, ui.session.controls().input.frame);

    ui.fact("Presenting", control::duration_text(ui.window.present_ms) + " on the host");
    hint("Mapping, converting and drawing the picture, as the window's thread sees it");
    draw_specializing(ui);
    draw_tuner(ui);
    for (std::size_t i = 0; i < status.passes.size(); ++i) {
        const source::PassProfile& pass = status.passes[i];
        ImGui::Separator();
        ImGui::PushID(static_cast<int>(i));
        const std::string time = pass.once ? "runs once" : time_text(pass.elapsed_ms);
        paragraph(pass.name + "  " + time, ImGui::GetColorU32(ImGuiCol_Text));
        ui.map.note("pass " + pass.name, time);
        if (!pass.once) draw_graph(ui, pass.name, history_.times_ms(i));
        for (const source::StepProfile& step : pass.steps) draw_step(ui, step);
        ImGui::PopID();
    }
}

}  // namespace easel::studio
