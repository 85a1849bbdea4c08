#include "studio/pointer.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <imgui.h>

#include <algorithm>

#include "easel/kernel/input.h"
#include "source/source.h"

namespace easel::studio {
namespace {

unsigned held_keys(GLFWwindow* window, std::span<const int> tapped) {
    unsigned keys = 0;
    const auto add = [&](int code, unsigned bit) {
        if (glfwGetKey(window, code) == GLFW_PRESS || std::ranges::count(tapped, code) > 0) keys |= bit;
    };
    for (int letter = 0; letter < 26; ++letter) add(GLFW_KEY_A + letter, key::letter<'A'> << letter);
    add(GLFW_KEY_LEFT, key::left);
    add(GLFW_KEY_RIGHT, key::right);
    add(GLFW_KEY_UP, key::up);
    add(GLFW_KEY_DOWN, key::down);
    add(GLFW_KEY_SPACE, key::space);
    return keys;
}

}  // namespace

std::pair<ImVec2, ImVec2> placement(gl::Rectangle picture) {
    const ImGuiIO& io = ImGui::GetIO();
    const float scale = io.DisplayFramebufferScale.x;
    return {{picture.x / scale, io.DisplaySize.y - (picture.y + picture.height) / scale},
            {picture.width / scale, picture.height / scale}};
}

control::PointerEvent read_pointer(const gl::Window& window, gl::Rectangle picture, std::span<const int> tapped) {
    const ImGuiIO& io = ImGui::GetIO();
    control::PointerEvent event{.shift = io.KeyShift};
    engine::Pointer& pointer = event.pointer;
    if (!io.WantTextInput && !io.KeyCtrl) pointer.keys = held_keys(window.native(), tapped);
    if (io.WantCaptureMouse || !ImGui::IsMousePosValid() || picture.width <= 0) return event;

    const unsigned buttons = (io.MouseDown[0] ? button::left : 0) | (io.MouseDown[1] ? button::right : 0) |
                             (io.MouseDown[2] ? button::middle : 0);
    const auto [corner, size] = placement(picture);
    // The pointer is taken to be in the middle of the screen pixel that it is on.
    const std::array<double, 2> position{(io.MousePos.x + 0.5 - corner.x) / size.x,
                                         (io.MousePos.y + 0.5 - corner.y) / size.y};
    const bool inside = source::is_inside(position);
    if (buttons == 0 && (!inside || glfwGetWindowAttrib(window.native(), GLFW_HOVERED) == GLFW_FALSE)) return event;
    pointer.present = true;
    pointer.position = position;
    pointer.buttons = buttons;
    event.wheel = io.MouseWheel;
    return event;
}

void draw_box(gl::Rectangle picture, const std::array<double, 4>& box) {
    const std::pair<ImVec2, ImVec2> place = placement(picture);
    const auto point = [&](double x, double y) {
        return ImVec2(place.first.x + x * place.second.x, place.first.y + y * place.second.y);
    };
    ImDrawList& canvas = *ImGui::GetBackgroundDrawList();
    canvas.AddRectFilled(point(box[0], box[1]), point(box[2], box[3]), IM_COL32(96, 156, 240, 40));
    canvas.AddRect(point(box[0], box[1]), point(box[2], box[3]), IM_COL32(96, 156, 240, 255));
}

}  // namespace easel::studio
