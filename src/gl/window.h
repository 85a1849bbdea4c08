#pragma once

#include <string>

#include "easel/extent.h"

struct GLFWwindow;

namespace easel::gl {

/// Whether the environment names an X or Wayland display.
[[nodiscard]] bool has_display();

/// Whether anyone in this process has started GLFW, which only one thread at a time may use.
[[nodiscard]] bool is_glfw_started();
/// Whether a GLFW window's context is current on this thread.
[[nodiscard]] bool has_glfw_context();

/// A GLFW window, which belongs to the thread that makes it; its context is current there. It leaves GLFW as it found
/// it: started or not, and with the same context current.
class Window {
public:
    Window(const std::string& title, Extent size);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    [[nodiscard]] GLFWwindow* native() const { return window_; }
    [[nodiscard]] bool should_close() const;
    /// In pixels; empty while the window is minimized.
    [[nodiscard]] Extent framebuffer_size() const;
    /// Pixels per typographic pixel: 2 on most HiDPI screens.
    [[nodiscard]] float content_scale() const;
    /// Pixels in each unit of the window's size and the pointer's place: 1 on X11, and the screen's scale on Wayland.
    [[nodiscard]] float pixel_density() const;

    void set_vsync(bool enabled);
    void swap();
    /// Handles input, waiting up to `timeout_s` for some to arrive.
    void process_events(double timeout_s = 0);
    /// Ends a wait in process_events. Any thread may call it.
    void wake();

    /// Leaves GLFW started even if this window started it. libGLX leaks about 30 KB with each connection to a display.
    void leave_glfw_started() { ends_glfw_ = false; }

private:
    void close();

    bool ends_glfw_ = !is_glfw_started();
    GLFWwindow* earlier_context_ = nullptr;
    GLFWwindow* window_ = nullptr;
};

}  // namespace easel::gl
