#include "easel/window.h"

#include <glad/gl.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <imgui.h>

#include <array>
#include <cmath>
#include <cstdlib>
#include <thread>

#include "core/display.h"
#include "core/fail.h"
#include "core/frame_limit.h"
#include "core/stopwatch.h"
#include "core/text.h"
#include "gl/painter.h"
#include "gl/texture.h"
#include "gui/gui.h"

namespace easel {
namespace {

/// ImGui's sliders take half of each type's range.
void require_range(const std::string& label, double min, double max, double largest) {
    if (!(min <= max && min >= -largest && max <= largest)) {
        fail("slider \"{}\" cannot go from {} to {}; its range runs upwards, within {:g} of zero", label, min, max,
             largest);
    }
}

/// Draws a texture opaque, and grey if it has one channel, whatever the program has set on it or on the context.
void draw_picture(const gl::Painter& painter, const gl::TextureRef& texture, Extent framebuffer) {
    const bool grey = texture.layout.format.channels == 1;
    const std::array<GLint, 4> shown{GL_RED, grey ? GL_RED : GL_GREEN, grey ? GL_RED : GL_BLUE, GL_ONE};
    std::array<GLint, 4> before{};
    glGetTextureParameteriv(texture.name, GL_TEXTURE_SWIZZLE_RGBA, before.data());
    glTextureParameteriv(texture.name, GL_TEXTURE_SWIZZLE_RGBA, shown.data());
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glBindSampler(0, 0);
    for (const GLenum test : {GL_BLEND, GL_CULL_FACE, GL_DEPTH_TEST, GL_SCISSOR_TEST}) glDisable(test);
    glClearColor(0.07f, 0.075f, 0.09f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    painter.draw(texture.name, gl::fit(texture.layout.extent, {0, 0, framebuffer.width, framebuffer.height}));
    glTextureParameteriv(texture.name, GL_TEXTURE_SWIZZLE_RGBA, before.data());
}

}  // namespace

class Window::Parts {
public:
    Parts(const std::string& title, Extent size) : window_(title, size), gui_(window_) { gui_.begin_frame(); }

    [[nodiscard]] const gl::Window& window() const {
        require_own_thread();
        return window_;
    }
    [[nodiscard]] bool has_frames_left() const { return !frame_limit_ || frame_ < *frame_limit_; }
    [[nodiscard]] float time_s() const { return time_s_; }

    /// Readies the panel for one more control, and returns the label as ImGui takes it.
    const char* add_control(const std::string& label) {
        require_own_thread();
        if (!std::exchange(has_controls_, true)) {
            ImGui::SetNextWindowPos({12 * gui_.scale(), 12 * gui_.scale()}, ImGuiCond_Once);
            ImGui::Begin("Controls", nullptr, ImGuiWindowFlags_AlwaysAutoResize);
        }
        return label.empty() ? "##" : label.c_str();
    }

    void show(const gl::TextureRef& texture) {
        if (std::exchange(has_controls_, false)) ImGui::End();
        const Extent framebuffer = window_.framebuffer_size();
        const bool visible = framebuffer.count() > 0;
        if (visible) draw_picture(painter_, texture, framebuffer);
        gui_.end_frame();
        if (visible) window_.swap();
        // No swap paces a minimized window.
        window_.process_events(visible ? 0 : 0.1);
        gui_.begin_frame();
        if (ImGui::GetIO().KeyCtrl && glfwGetKey(window_.native(), GLFW_KEY_Q) == GLFW_PRESS) {
            glfwSetWindowShouldClose(window_.native(), GLFW_TRUE);
        }
        ++frame_;
        time_s_ =
            static_cast<float>(frame_limit_ ? static_cast<double>(frame_) / 60 : since_start_.elapsed_ms() / 1000);
    }

    void show(const HostArray& picture) {
        const Extent extent = picture.extent();
        if (!texture_ || texture_->extent() != extent) texture_.emplace(extent);
        pixels_.resize(extent.count());
        convert_for_display(picture.bytes().data(), picture.layout(), {}, pixels_.data());
        texture_->ref().upload(pixels_.data());
        show(texture_->ref());
    }

    void require_own_thread() const {
        if (thread_ != std::this_thread::get_id()) fail("a window must be used on the thread that made it");
    }

private:
    std::thread::id thread_ = std::this_thread::get_id();
    std::optional<std::int64_t> frame_limit_ = frame_limit();
    gl::Window window_;
    gui::Gui gui_;
    gl::Painter painter_;
    std::optional<gl::Texture> texture_;
    std::vector<std::uint32_t> pixels_;
    Stopwatch since_start_;
    std::int64_t frame_ = 0;
    float time_s_ = 0;
    bool has_controls_ = false;
};

Window::Window(const std::string& title, Extent size) {
    constexpr int largest = 16384;
    if (size.width < 1 || size.height < 1 || size.width > largest || size.height > largest) {
        fail("a window cannot be {}: it takes 1 to {} pixels a side", to_string(size), largest);
    }
    if (ImGui::GetCurrentContext() != nullptr) fail("a window is open already; a process has one at a time");
    if (!gl::has_display()) fail("cannot open a window: there is no display; set DISPLAY, or run under xvfb-run");
    parts_ = std::make_unique<Parts>(title, size);
}

Window::~Window() = default;

bool Window::is_open() const { return !parts_->window().should_close() && parts_->has_frames_left(); }
Extent Window::extent() const { return parts_->window().framebuffer_size(); }
float Window::time_s() const { return parts_->time_s(); }

bool Window::slider(const std::string& label, float& value, float min, float max) {
    require_range(label, min, max, 1e38);
    return ImGui::SliderFloat(parts_->add_control(label), &value, min, max, "%.4g",
                              ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat);
}

bool Window::slider(const std::string& label, int& value, int min, int max) {
    require_range(label, min, max, 1e9);
    return ImGui::SliderInt(parts_->add_control(label), &value, min, max, "%d", ImGuiSliderFlags_AlwaysClamp);
}

bool Window::checkbox(const std::string& label, bool& value) {
    return ImGui::Checkbox(parts_->add_control(label), &value);
}

bool Window::button(const std::string& label) { return ImGui::Button(parts_->add_control(label)); }

void Window::text(const std::string& line) {
    parts_->add_control(line);
    ImGui::TextUnformatted(line.c_str());
}

void Window::show(const HostArray& picture) {
    parts_->require_own_thread();
    if (picture.extent().count() == 0 || picture.extent().depth != 1) {
        fail("an array of {} cannot be shown; a picture has two dimensions, and a pixel or more",
             to_string(picture.extent(), 3));
    }
    parts_->show(picture);
}

void Window::show_texture(unsigned name) {
    parts_->require_own_thread();
    const gl::TextureRef texture = gl::TextureRef::describe(name);
    if (gl::holds_integers(texture.layout.format)) {
        fail("a texture of {} cannot be shown; use floats, halves, or unsigned 8- or 16-bit integers",
             texture.layout.format.name());
    }
    parts_->show(texture);
}

}  // namespace easel
