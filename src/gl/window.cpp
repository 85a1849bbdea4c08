#include "gl/window.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <cstdlib>

#include "core/fail.h"
#include "gl/context.h"

namespace easel::gl {
namespace {

std::string why_not_open() {
    const char* description = nullptr;
    glfwGetError(&description);
    return description != nullptr ? description : "GLFW gave no reason";
}

bool is_set(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr && *value != '\0';
}

}  // namespace

bool has_display() { return is_set("DISPLAY") || is_set("WAYLAND_DISPLAY"); }

bool is_glfw_started() {
    // Before GLFW starts, asking is an error, which must not reach the program's own callback.
    const GLFWerrorfun callback = glfwSetErrorCallback(nullptr);
    const bool is_started = glfwGetTimerFrequency() != 0;
    if (!is_started) glfwGetError(nullptr);
    glfwSetErrorCallback(callback);
    return is_started;
}

bool has_glfw_context() { return is_glfw_started() && glfwGetCurrentContext() != nullptr; }

Window::Window(const std::string& title, Extent size) {
#ifdef GLFW_PLATFORM
    // Otherwise it tries Wayland first, whose library prints an error where there is none.
    const bool only_x11 = !is_set("WAYLAND_DISPLAY") && glfwPlatformSupported(GLFW_PLATFORM_X11) == GLFW_TRUE;
    glfwInitHint(GLFW_PLATFORM, only_x11 && is_set("DISPLAY") ? GLFW_PLATFORM_X11 : GLFW_ANY_PLATFORM);
#endif
    if (glfwInit() == GLFW_FALSE) fail("cannot open a window: {}", why_not_open());
    earlier_context_ = glfwGetCurrentContext();
    glfwDefaultWindowHints();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    window_ = glfwCreateWindow(size.width, size.height, title.c_str(), nullptr, nullptr);
    try {
        if (window_ == nullptr) fail("cannot open a window: {}", why_not_open());
        glfwDefaultWindowHints();
        glfwMakeContextCurrent(window_);
        load_functions();
    } catch (const Error&) {
        close();
        throw;
    }
    set_vsync(true);
}

Window::~Window() { close(); }

void Window::close() {
    GLFWwindow* const current = glfwGetCurrentContext();
    const bool program_has_window = current != nullptr && current != window_;
    if (ends_glfw_ && !program_has_window) return glfwTerminate();
    glfwDestroyWindow(window_);
    // Wayland hears of it only with the next events. The program's own loop handles those, if it has one.
    if (!program_has_window && earlier_context_ == nullptr) glfwPollEvents();
    if (!program_has_window) glfwMakeContextCurrent(earlier_context_);
}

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
