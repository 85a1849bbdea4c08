#include "studio/panel.h"

#include <imgui.h>

#include "core/text.h"
#include "studio/param_widgets.h"

namespace easel::studio {
namespace {

constexpr ImU32 error_color = IM_COL32(255, 138, 128, 255);
constexpr ImU32 warning_color = IM_COL32(232, 190, 110, 255);

void paragraph(const std::string& text, ImU32 color = ImGui::GetColorU32(ImGuiCol_TextDisabled)) {
    if (text.empty()) return;
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::TextWrapped("%s", text.c_str());
    ImGui::PopStyleColor();
}

void divider() {
    ImGui::Spacing();
    ImGui::Separator();
    ImGui::Spacing();
}

void fact(const char* label, const std::string& value) {
    ImGui::TextDisabled("%s", label);
    ImGui::SameLine(ImGui::GetFontSize() * 6.5f);
    ImGui::TextWrapped("%s", value.c_str());
}

void draw_transport(control::Session& session) {
    const bool playing = session.controls().playing;
    const ImVec2 size{(ImGui::GetContentRegionAvail().x - 2 * ImGui::GetStyle().ItemSpacing.x) / 3, 0};
    if (ImGui::Button(playing ? "Pause###play" : "Play###play", size)) session.set_playing(!playing);
    ImGui::SameLine();
    if (ImGui::Button("Step", size)) session.step();
    ImGui::SameLine();
    if (ImGui::Button("Reset", size)) session.reset();
}

void draw_navigation(control::Session& session) {
    const plugin::Plan& plan = *session.plan();
    if (!plan.reads_view() && !plan.reads_camera()) return;
    const char* drag = plan.reads(plugin::slot::buttons) ? "Middle-drag" : "Drag";
    paragraph(plan.reads_camera() ? fmt::format("{} to orbit, with Shift to pan. Scroll to zoom.", drag)
                                  : fmt::format("{} to pan, with Shift to zoom to a box. Scroll to zoom.", drag));
    const ImVec2 size{(ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2, 0};
    ImGui::BeginDisabled(!session.navigator().can_undo());
    if (ImGui::Button("Undo move", size)) session.undo_navigation();
    ImGui::EndDisabled();
    ImGui::SameLine();
    if (ImGui::Button("Home view", size)) session.navigate_home();
}

void draw_facts(const control::Session& session, const present::Presenter& presenter, double frame_ms) {
    const engine::FrameInput& input = session.controls().input;
    fact("Time", fmt::format("{:.2f} s, frame {}", input.time, input.frame));
    fact("Frame time", session.controls().playing ? fmt::format("{:.2f} ms", frame_ms) : "paused");
    fact("Kernel time", fmt::format("{:.3f} ms", session.status().kernel_ms));
    fact("Size", to_string(presenter.extent()));
    fact("Device", session.device().name());
    fact("Presenting", std::string(present::name_of(presenter.path())));
    const std::string& device_reason = session.launch().opened.fallback_reason;
    if (!device_reason.empty()) {
        paragraph("Running on the CPU, because " + device_reason + ".");
    } else if (session.device().cuda_ordinal() && !presenter.fallback_reason().empty()) {
        paragraph("A faster path was passed over: " + presenter.fallback_reason() + ".", warning_color);
    }
}

}  // namespace

void Panel::draw(control::Session& session, const present::Presenter& presenter, double frame_ms, float width) {
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize({width, ImGui::GetIO().DisplaySize.y});
    ImGui::Begin("panel", nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
    const engine::Status& status = session.status();
    if (status.plugin) {
        ImGui::TextWrapped("%s", status.plugin->plan.settings.title.c_str());
        paragraph(status.plugin->plan.settings.description);
        ImGui::Spacing();
    }
    draw_transport(session);
    if (!session.controls().halted_by.empty()) {
        paragraph(session.controls().halted_by, error_color);
        paragraph("Save the file, or press Play, to run it again. Its buffers start afresh.");
    }
    paragraph(status.load_error, error_color);
    if (!status.load_error.empty() && status.plugin) paragraph("The last good version is still in use.");
    paragraph(status.frame_error, error_color);
    if (status.plugin) {
        divider();
        draw_params(session);
        draw_navigation(session);
        presets_.draw(session);
        for (const std::string& warning :
             control::guessed_controls(status.plugin->plan, session.controls().input.params))
            paragraph(warning, warning_color);
    }
    for (const std::string& warning : status.warnings) paragraph(warning, warning_color);
    divider();
    draw_facts(session, presenter, frame_ms);
    ImGui::End();
}

}  // namespace easel::studio
