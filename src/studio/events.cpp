#include "studio/events.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

namespace easel::studio {
namespace {

Events& events_of(GLFWwindow* window) { return *static_cast<Events*>(glfwGetWindowUserPointer(window)); }

template <class... Ignored>
void stir(GLFWwindow* window, Ignored... /*details*/) {
    events_of(window).stirred = true;
}

}  // namespace

Events::Events(const gl::Window& window) {
    glfwSetWindowUserPointer(window.native(), this);
    glfwSetCursorPosCallback(window.native(), stir);
    glfwSetMouseButtonCallback(window.native(), stir);
    glfwSetScrollCallback(window.native(), stir);
    glfwSetWindowRefreshCallback(window.native(), stir);
    glfwSetFramebufferSizeCallback(window.native(), stir);
    glfwSetWindowContentScaleCallback(window.native(), stir);
    glfwSetKeyCallback(window.native(), [](GLFWwindow* source, int key, int scancode, int action, int modifiers) {
        stir(source);
        if (action != GLFW_PRESS) return;
        if ((modifiers & GLFW_MOD_CONTROL) == 0) events_of(source).pressed_places.push_back(key);
        // GLFW names a key by its place on a US keyboard, but Ctrl+Q means the key with a Q on it.
        const char* name = glfwGetKeyName(key, scancode);
        if (name != nullptr && name[0] >= 'a' && name[0] <= 'z') key = GLFW_KEY_A + (name[0] - 'a');
        events_of(source).presses.push_back({key, (modifiers & GLFW_MOD_CONTROL) != 0});
    });
    glfwSetDropCallback(window.native(), [](GLFWwindow* source, int count, const char** paths) {
        stir(source);
        std::vector<std::string>& files = events_of(source).dropped_files;
        files.insert(files.end(), paths, paths + count);
    });
}

}  // namespace easel::studio
