#include "studio/profile_tab.h"

namespace easel::studio {
namespace {

std::string time_text(std::optional<double> elapsed_ms) {
    return elapsed_ms ? fmt::format("{:.3f} ms", *elapsed_ms) : "paused; Step times it";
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
    if (version_.lock() != status.description) histories_.clear();
    version_ = status.description;
    histories_.resize(status.passes.size());
    const bool is_new = std::exchange(frame_, ui.session.controls().input.frame) != ui.session.controls().input.frame;

    ui.fact("Presenting", fmt::format("{:.3f} ms on the host", ui.window.present_ms));
    hint("Mapping, converting and drawing the picture, as the window's thread sees it");
    draw_specializing(ui);
    draw_tuner(ui);
    for (std::size_t i = 0; i < status.passes.size(); ++i) {
        const source::PassProfile& pass = status.passes[i];
        History& history = histories_[i];
        const int length = static_cast<int>(history.times_ms.size());
        if (is_new && pass.elapsed_ms)
            history.times_ms[std::exchange(history.next, (history.next + 1) % length)] =
                static_cast<float>(*pass.elapsed_ms);

        ImGui::Separator();
        ImGui::PushID(static_cast<int>(i));
        const std::string time = pass.once ? "runs once" : time_text(pass.elapsed_ms);
        paragraph(pass.name + "  " + time, ImGui::GetColorU32(ImGuiCol_Text));
        ui.map.note("pass " + pass.name, time);
        if (!pass.once) {
            ImGui::PlotLines("##times", history.times_ms.data(), length, history.next, nullptr, 0, FLT_MAX,
                             {ImGui::GetContentRegionAvail().x, ImGui::GetFontSize() * 2});
        }
        for (const source::StepProfile& step : pass.steps) draw_step(ui, step);
        ImGui::PopID();
    }
}

}  // namespace easel::studio
