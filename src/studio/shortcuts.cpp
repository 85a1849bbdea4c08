#include "studio/shortcuts.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include "studio/file_buttons.h"

namespace easel::studio {
namespace {

constexpr std::array<Shortcut, 11> all{{
    {"Space",
     "Play or pause, unless the plugin reads keys",
     {GLFW_KEY_SPACE},
     [](const Ui& ui) { ui.session.set_playing(!ui.session.is_playing()); }},
    {".", "Step one frame", {GLFW_KEY_PERIOD}, [](const Ui& ui) { ui.session.step(); }},
    {"Ctrl+O", "Open a file", {GLFW_KEY_O, true}, choose_file_to_open},
    {"Ctrl+R", "Reset", {GLFW_KEY_R, true}, [](const Ui& ui) { ui.session.reset(); }},
    {"Ctrl+Z",
     "Undo a move of the view or the camera",
     {GLFW_KEY_Z, true},
     [](const Ui& ui) { ui.session.undo_navigation(); }},
    {"F1", "This list", {GLFW_KEY_F1}, [](const Ui& ui) { ui.requests.show_keys = true; }},
    {"F9", "Hide or show the panel", {GLFW_KEY_F9}, [](const Ui& ui) { ui.preferences.panel = !ui.preferences.panel; }},
    {"F10", "Start or stop recording", {GLFW_KEY_F10}, [](const Ui& ui) { ui.requests.toggle_recording = true; }},
    {"F11", "Full screen", {GLFW_KEY_F11}, [](const Ui& ui) { ui.requests.toggle_full_screen = true; }},
    {"F12",
     "Save the picture in the working folder",
     {GLFW_KEY_F12},
     [](const Ui& ui) { ui.requests.screenshot = true; }},
    {"Ctrl+Q", "Leave", {GLFW_KEY_Q, true}, [](const Ui& ui) { ui.requests.leave = true; }},
}};

}  // namespace

std::span<const Shortcut> shortcuts() { return all; }

void handle_key(const Ui& ui, KeyPress press) {
    if (press.key == GLFW_KEY_SPACE && ui.session.description().reads_keys) return;
    if (ImGui::GetIO().WantTextInput && press != KeyPress{GLFW_KEY_Q, true}) return;
    for (const Shortcut& shortcut : all) {
        if (shortcut.press == press) shortcut.act(ui);
    }
}

}  // namespace easel::studio
