#include "studio/placement.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <algorithm>

namespace easel::studio {
namespace {

GLFWmonitor* monitor_at(int x, int y) {
    int count = 0;
    GLFWmonitor** monitors = glfwGetMonitors(&count);
    for (GLFWmonitor* monitor : std::span(monitors, count)) {
        int left = 0;
        int top = 0;
        glfwGetMonitorPos(monitor, &left, &top);
        const GLFWvidmode* mode = glfwGetVideoMode(monitor);
        if (mode != nullptr && x >= left && y >= top && x < left + mode->width && y < top + mode->height)
            return monitor;
    }
    return glfwGetPrimaryMonitor();
}

}  // namespace

Placement::Placement(const gl::Window& window) : window_(window.native()) {
    const Geometry now = geometry();
    GLFWmonitor* monitor = monitor_at(now[0], now[1]);
    if (monitor == nullptr) return;
    int width = 0;
    int height = 0;
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &width, &height);
    if (width > 0 && height > 0 && (now[2] > width || now[3] > height))
        glfwSetWindowSize(window_, std::min(now[2], width), std::min(now[3], height));
}

Placement::Geometry Placement::geometry() const {
    if (before_full_screen_) return *before_full_screen_;
    Geometry now{};
    glfwGetWindowPos(window_, now.data(), &now[1]);
    glfwGetWindowSize(window_, &now[2], &now[3]);
    return now;
}

void Placement::set_geometry(const Geometry& geometry) {
    glfwSetWindowMonitor(window_, nullptr, geometry[0], geometry[1], geometry[2], geometry[3], GLFW_DONT_CARE);
    before_full_screen_.reset();
}

void Placement::toggle_full_screen() {
    const Geometry windowed = geometry();
    if (before_full_screen_) return set_geometry(windowed);
    GLFWmonitor* monitor = monitor_at(windowed[0] + windowed[2] / 2, windowed[1] + windowed[3] / 2);
    const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr;
    if (mode == nullptr) return;
    glfwSetWindowMonitor(window_, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
    before_full_screen_ = windowed;
}

}  // namespace easel::studio
