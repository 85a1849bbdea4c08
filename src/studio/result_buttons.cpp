#include "studio/result_buttons.h"

#include "core/files.h"
#include "core/text.h"
#include "easel/io.h"

namespace easel::studio {
namespace {

void ask_where_to_save(const Ui& ui, std::string title, const std::string& stem, std::vector<std::string> extensions,
                       std::function<void(const fs::path&)> save) {
    std::string name = stem + extensions[0];
    ui.requests.choose_file = {std::move(title), control::FileRequest::Purpose::save, std::move(extensions),
                               std::move(name), [save = std::move(save)](const fs::path& file) {
                                   save(file);
                                   return "Saved " + file.string();
                               }};
}

}  // namespace

void draw_state_buttons(const Ui& ui) {
    control::Session& session = ui.session;
    if (!session.can_reset()) return;
    const float width = share_of_row(2);
    if (ui.button("Load state", width)) {
        ui.requests.choose_file = {.title = "Go on from a saved state",
                                   .extensions = {".npz"},
                                   .act = [&session](const fs::path& file) { return session.load_state(file); }};
    }
    ImGui::SameLine();
    if (ui.button("Save state", width)) {
        ask_where_to_save(ui, "Save the state",
                          fmt::format("{}-{}", session.file_stem(), session.controls().input.frame), {".npz"},
                          [&session](const fs::path& file) { session.save_state(file); });
    }
    hint("Every buffer, variable and parameter, to go on from later");
}

void draw_measures_button(const Ui& ui) {
    if (!ui.session.has_measures() || !ui.button("Save the measures as CSV…", -FLT_MIN)) return;
    ask_where_to_save(ui, "Save the measures", ui.session.file_stem(), {".csv"},
                      [&session = ui.session](const fs::path& file) { write_file(file, session.measures_csv()); });
}

void draw_save_values_button(const Ui& ui) {
    if (!ui.button("Save as .npy or .exr…", -FLT_MIN)) return;
    const std::string& name = ui.session.description().pictures[ui.session.selected()];
    ask_where_to_save(ui, "Save the stored values, as .npy or .exr", replace_all(name, "/", "-"), {".npy", ".exr"},
                      [&session = ui.session](const fs::path& file) { write_array(file, session.inspected_values()); });
}

void draw_save_profile_button(const Ui& ui, const control::LineProfile& profile) {
    if (!ui.button("Save the profile as CSV…", -FLT_MIN)) return;
    ask_where_to_save(ui, "Save the line profile", ui.session.file_stem() + "-profile", {".csv"},
                      [text = profile.csv()](const fs::path& file) { write_file(file, text); });
}

void draw_state_offer(const Ui& ui) {
    ImGui::BeginDisabled(!ui.session.is_loaded());
    if (ui.button("Load the last state")) ui.requests.load_offered_state = true;
    ImGui::EndDisabled();
    ImGui::SameLine();
    if (ui.button("Go on without it")) ui.session.decline_offered_state();
}

}  // namespace easel::studio
