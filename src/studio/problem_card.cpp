#include "studio/problem_card.h"

#include <algorithm>

#include "control/digits.h"
#include "core/text.h"
#include "gui/gui.h"
#include "studio/result_buttons.h"

namespace easel::studio {
namespace {

/// Wrapping would part a compiler's carets from what they point at.
void draw_excerpt(std::string_view text, ImU32 color) {
    if (text.empty()) return;
    const gui::FixedWidthText fixed_width;
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::TextUnformatted(text.begin(), text.end());
    ImGui::PopStyleColor();
}

void draw_folded(const Ui& ui, const std::vector<std::string>& lines, float right) {
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, ImGui::GetStyle().ItemSpacing.y / 4});
    for (const std::string& line : lines) {
        if (line.starts_with(' ')) {
            draw_excerpt(line, dim_color);
        } else {
            paragraph(line, dim_color, right);
        }
        if (&line == lines.data()) ui.map.note("unfolded", line);
    }
    ImGui::PopStyleVar();
}

void offer_memory(const Ui& ui) {
    const std::vector<control::KeptPlugin> kept = ui.kept();
    if (kept.empty()) return;
    std::size_t bytes = 0;
    for (const control::KeptPlugin& plugin : kept) bytes += plugin.held_bytes;
    paragraph(fmt::format("The plugins that are kept for Back hold {}. Closing one, under Recent, loses its buffers.",
                          control::bytes_text(bytes)),
              warning_color);
    if (ui.button("Close them all and try again")) ui.requests.close_all_kept = true;
}

}  // namespace

void ProblemCard::draw_heading(const Ui& ui, const control::Problem& problem) {
    const float button_width = ImGui::GetFontSize() * 3.6f;
    const float buttons_left =
        ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - 2 * button_width - ImGui::GetStyle().ItemSpacing.x;
    const auto errors = std::ranges::count(diagnostics_, true, &control::Diagnostic::is_error);
    ImGui::AlignTextToFramePadding();
    paragraph(errors > 1 ? fmt::format("{}: {} errors", problem.title, errors) : problem.title, error_color,
              buttons_left);
    ui.map.note("problem", problem.title);
    ImGui::SameLine(buttons_left);
    if (ui.button("Copy", button_width)) {
        ImGui::SetClipboardText(problem.text.c_str());
        ui.announce("Copied the whole message");
    }
    ImGui::SameLine();
    if (ui.button(is_hidden_ ? "Unhide###hide" : "Hide###hide", button_width)) is_hidden_ = !is_hidden_;
}

void ProblemCard::draw_diagnostics(const Ui& ui, float most_height) {
    const ImGuiStyle& style = ImGui::GetStyle();
    const float right = ImGui::GetContentRegionAvail().x - style.ScrollbarSize;
    ImGui::BeginChild("text", {0, std::max(1.0f, std::min(text_height_, most_height))}, 0,
                      ImGuiWindowFlags_HorizontalScrollbar);
    if (std::exchange(is_new_, false)) {
        ImGui::SetScrollX(0);
        ImGui::SetScrollY(0);
    }
    for (std::size_t i = 0; i < diagnostics_.size(); ++i) {
        const control::Diagnostic& diagnostic = diagnostics_[i];
        if (i > 0) ImGui::Separator();
        paragraph(diagnostic.headline, ImGui::GetColorU32(ImGuiCol_Text), right);
        ui.map.note(fmt::format("diagnostic {}", i), diagnostic.headline);
        draw_excerpt(diagnostic.excerpt, warning_color);
        if (!diagnostic.used_at.empty())
            paragraph("In a template that is used at " + diagnostic.used_at, dim_color, right);
        if (diagnostic.folded.empty()) continue;
        ImGui::PushID(static_cast<int>(i));
        ImGui::SetNextItemOpen(is_unfolded_[i]);
        ImGui::PushStyleColor(ImGuiCol_Text, accent_color);
        is_unfolded_[i] = ImGui::TreeNodeEx("notes", ImGuiTreeNodeFlags_NoTreePushOnOpen, "%zu more line%s",
                                            diagnostic.folded.size(), diagnostic.folded.size() == 1 ? "" : "s");
        ImGui::PopStyleColor();
        ui.map.note(fmt::format("fold {}", i));
        if (is_unfolded_[i]) draw_folded(ui, diagnostic.folded, right);
        ImGui::PopID();
    }
    text_height_ = ImGui::GetCursorPosY() + (ImGui::GetScrollMaxX() > 0 ? style.ScrollbarSize : 0);
    ImGui::EndChild();
}

void ProblemCard::draw(const Ui& ui, float left) {
    const std::optional<control::Problem> problem = control::problem_of(ui.session.status(), ui.session.controls());
    if (!problem) return text_.clear();
    if (text_ != problem->text) {
        text_ = problem->text;
        diagnostics_ = control::fold_diagnostics(text_);
        is_unfolded_.assign(diagnostics_.size(), false);
        is_new_ = true;
        is_hidden_ = false;
    }
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    const float margin = ImGui::GetFontSize();
    const float width = std::clamp(window.x - left - 2 * margin, 10 * margin, 58 * margin);
    // Without the panel, the corner has the button that brings it back.
    ImGui::SetNextWindowPos({left + margin, ui.preferences.panel ? margin : 3 * margin});
    ImGui::SetNextWindowSize({width, 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, ImGui::GetStyle().PopupRounding);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
    ImGui::Begin("problem", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::PopStyleVar(2);
    draw_heading(ui, *problem);
    if (!is_hidden_) {
        draw_diagnostics(ui, std::max(3 * margin, 0.8f * window.y - 7 * margin));
        paragraph(problem->advice);
        if (problem->lacks_memory) offer_memory(ui);
        if (problem->offers_state) draw_state_offer(ui);
    }
    ImGui::End();
}

}  // namespace easel::studio
