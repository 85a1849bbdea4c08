#include "gl/window.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <cstdlib>

#include "core/fail.h"
#include "gl/context.h"

namespace easel::gl {
namespace {

[[noreturn]] void fail_to_open() {
    const char* description = nullptr;
    glfwGetError(&description);
    const std::string reason = description != nullptr ? description : "GLFW gave no reason";
    glfwTerminate();
    fail("cannot open a window: {}. `easel render` needs no display", reason);
}

bool is_set(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr && *value != '\0';
}

}  // namespace

bool has_display() { return is_set("DISPLAY") || is_set("WAYLAND_DISPLAY"); }

Window::Window(const std::string& title, Extent size) {
#ifdef GLFW_PLATFORM
    // Otherwise it tries Wayland first, whose library prints an error where there is none.
    const bool only_x11 = !is_set("WAYLAND_DISPLAY") && glfwPlatformSupported(GLFW_PLATFORM_X11) == GLFW_TRUE;
    glfwInitHint(GLFW_PLATFORM, only_x11 && is_set("DISPLAY") ? GLFW_PLATFORM_X11 : GLFW_ANY_PLATFORM);
#endif
    if (glfwInit() == GLFW_FALSE) fail_to_open();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    window_ = glfwCreateWindow(size.width, size.height, title.c_str(), nullptr, nullptr);
    if (window_ == nullptr) fail_to_open();
    glfwMakeContextCurrent(window_);
    try {
        load_functions();
    } catch (const Error&) {
        glfwTerminate();
        throw;
    }
    set_vsync(true);
}

Window::~Window() { glfwTerminate(); }

bool Window::should_close() const { return glfwWindowShouldClose(window_) == GLFW_TRUE; }

Extent Window::framebuffer_size() const {
    Extent size{0, 0};
    if (glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == GLFW_FALSE) {
        glfwGetFramebufferSize(window_, &size.width, &size.height);
    }
    return size;
}

float Window::content_scale() const {
    float scale = 1;
    glfwGetWindowContentScale(window_, &scale, nullptr);
    return scale > 0 ? scale : 1;
}

float Window::pixel_density() const {
    int units = 0;
    int pixels = 0;
    glfwGetWindowSize(window_, &units, nullptr);
    glfwGetFramebufferSize(window_, &pixels, nullptr);
    if (units <= 0 || pixels <= 0 || units == pixels) return 1;
    // The ratio itself would change with every size, as a fractional scale is rounded to whole pixels.
    return content_scale();
}

void Window::set_vsync(bool enabled) { glfwSwapInterval(enabled ? 1 : 0); }

void Window::swap() { glfwSwapBuffers(window_); }

void Window::process_events(double timeout_s) {
    if (timeout_s > 0) {
        glfwWaitEventsTimeout(timeout_s);
    } else {
        glfwPollEvents();
    }
}

void Window::wake() { glfwPostEmptyEvent(); }

}  // namespace easel::gl
