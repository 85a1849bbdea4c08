#include "studio/transport.h"

#include <array>
#include <cmath>

#include "core/text.h"

namespace easel::studio {
namespace {

void draw_speed(const Ui& ui) {
    auto speed = static_cast<float>(ui.session.controls().speed);
    ImGui::BeginDisabled(ui.session.rate().is_free());
    if (ImGui::DragFloat("##speed", &speed, 0.01f, 0, 16, "%.2f\u00D7", ImGuiSliderFlags_AlwaysClamp))
        ui.session.set_speed(speed);
    ui.map.note("time speed", fmt::format("{}", speed));
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) ui.session.set_speed(1);
    ImGui::EndDisabled();
    hint("How fast `time` passes. Drag, or double-click to type; right-click to reset.");
}

void draw_fixed_rate(const Ui& ui) {
    using plugin::Rate;
    double number = ui.session.rate().frames_per_second;
    if (ImGui::DragScalar("##frames a second", ImGuiDataType_Double, &number, static_cast<float>(number / 100),
                          &Rate::least, &Rate::most, "%.4g/s", ImGuiSliderFlags_AlwaysClamp) &&
        !std::isnan(number))
        ui.session.set_rate({number});
    ui.map.note("frames a second", fmt::format("{}", number));
    hint("Frames a second. Drag, or double-click to type.");
}

void draw_rate_choice(const Ui& ui, int chosen) {
    constexpr std::array names{"display rate", "fixed rate", "max rate"};
    const std::array<double, 3> rates{0, ui.session.fps(), INFINITY};
    if (!ImGui::BeginCombo("##rate", names.at(chosen))) {
        ui.map.note("rate", names.at(chosen));
        return hint("How fast frames are computed: one for each picture, so many a second, or as many as possible");
    }
    for (int i = 0; i < std::ssize(names); ++i) {
        if (ImGui::Selectable(names[i], i == chosen) && i != chosen) ui.session.set_rate({rates[i]});
        ui.map.note(std::string("choice ") + names[i]);
    }
    ImGui::EndCombo();
}

void draw_run_to(const Ui& ui) {
    const std::optional<std::int64_t> until = ui.session.controls().until;
    std::array<char, 32> typed{};
    if (until) fmt::format_to(typed.data(), "Run to {}", *until);
    const bool entered =
        ImGui::InputTextWithHint("##until", "Run to", typed.data(), typed.size(),
                                 ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    ui.map.note("Run to", typed.data());
    hint("Type a number and press Enter, to play until so many frames have run. With none, it does not stop.");
    if (!entered) return;
    const std::string number = replace_all(typed.data(), "Run to", "");
    try {
        ui.session.run_to(trim(number).empty() ? 0 : parse_number(trim(number)).value_or(NAN));
    } catch (const Error& error) {
        ui.announce(error.what());
    }
}

void draw_clock(const Ui& ui) {
    const float quarter = share_of_row(4);
    double time = ui.session.controls().input.time;
    ImGui::SetNextItemWidth(3 * quarter + 2 * ImGui::GetStyle().ItemSpacing.x);
    if (ImGui::DragScalar("##time", ImGuiDataType_Double, &time, 0.02f, nullptr, nullptr, "time %.2f s"))
        ui.session.scrub(time);
    ui.map.note("time", fmt::format("{}", time));
    hint("Drag to move through time, which pauses; double-click to type. Buffers are not rewound.");

    const plugin::Rate rate = ui.session.rate();
    const bool is_fixed = rate.is_free() && !rate.is_max();
    ImGui::SameLine();
    ImGui::SetNextItemWidth(quarter);
    is_fixed ? draw_fixed_rate(ui) : draw_speed(ui);

    const float half = share_of_row(2);
    ImGui::SetNextItemWidth(half);
    draw_rate_choice(ui, rate.is_max() ? 2 : (is_fixed ? 1 : 0));
    ImGui::SameLine();
    ImGui::SetNextItemWidth(half);
    draw_run_to(ui);
}

}  // namespace

void draw_transport(const Ui& ui) {
    control::Session& session = ui.session;
    const float quarter = share_of_row(4);
    ImGui::BeginDisabled(!session.can_pause());
    if (ui.button(session.is_playing() ? "Pause###play" : "Play###play", quarter))
        session.set_playing(!session.is_playing());
    ImGui::SameLine();
    if (ui.button("Step", quarter)) session.step();
    ImGui::EndDisabled();
    ImGui::SameLine();
    ImGui::BeginDisabled(!session.can_reset());
    if (ui.button("Reset", quarter)) session.reset();
    ImGui::EndDisabled();
    hint("Back to the first frame, with the buffers as they began");
    ImGui::SameLine();
    ImGui::PushStyleColor(ImGuiCol_Text, ui.window.recording ? error_color : ImGui::GetColorU32(ImGuiCol_Text));
    if (ui.button(ui.window.recording ? "Stop###record" : "Record###record", quarter))
        ui.requests.toggle_recording = true;
    ImGui::PopStyleColor();
    hint(
        "Save the pictures in the working folder: as an MP4, or as PNGs if ffmpeg is not installed. Real time is a "
        "choice under Window.");

    if (session.can_reset()) draw_clock(ui);
}

}  // namespace easel::studio
