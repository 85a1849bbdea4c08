#pragma once

#include <string>

#include "easel/extent.h"

struct GLFWwindow;

namespace easel::gl {

/// Whether the environment names an X or Wayland display.
[[nodiscard]] bool has_display();

/// A GLFW window whose context is current on the thread that makes it, which must be the main one.
/// A process has one at a time.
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

private:
    GLFWwindow* window_ = nullptr;
};

}  // namespace easel::gl
