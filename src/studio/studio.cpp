#include "studio/studio.h"

#include <glad/gl.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <imgui.h>

#include <cstdlib>

#include "core/text.h"
#include "easel/io.h"
#include "gl/framebuffer.h"
#include "studio/pointer.h"

namespace easel::studio {
namespace {

/// Room for the picture at its own size, when it has one that is not tiny or larger than most screens.
Extent window_size(const control::Launch& launch) {
    if (!launch.plugin) return {1280, 720};
    const plugin::Formulas& size = launch.plugin->plan.resources[0].size;
    const int slots = launch.plugin->plan.slot_count;
    if (size[0].reads(0, slots) || size[1].reads(0, slots)) return {1280, 720};
    return {panel_width + static_cast<int>(std::clamp(size[0]({}), 512.0, 1600.0)),
            static_cast<int>(std::clamp(size[1]({}), 512.0, 1000.0))};
}

control::SessionOptions waking(gl::Window& window, control::SessionOptions options) {
    options.notify = [&window] { window.wake(); };
    return options;
}

}  // namespace

Studio::Studio(control::Launch launch, control::SessionOptions session_options, StudioOptions options,
               control::Handover* handover)
    : options_(std::move(options)),
      window_(launch.request.file.stem().string() + " - Kernel Easel", window_size(launch)),
      debug_log_(std::getenv("EASEL_GL_DEBUG") != nullptr ? std::optional<gl::DebugLog>(std::in_place) : std::nullopt),
      gui_(window_),
      presenter_(options_.present, launch.opened.device->cuda_ordinal()),
      session_(std::move(launch), waking(window_, std::move(session_options))),
      handover_(handover) {
    if (const auto& geometry = options_.geometry) {
        glfwSetWindowPos(window_.native(), (*geometry)[0], (*geometry)[1]);
        glfwSetWindowSize(window_.native(), (*geometry)[2], (*geometry)[3]);
    }
    save_handover();
    window_.set_vsync(options_.vsync);
    const bool fell_back = session_.device().cuda_ordinal() && !presenter_.fallback_reason().empty();
    fmt::print(stderr, "running on {}, presenting by {}{}\n", session_.device().name(),
               present::name_of(presenter_.path()), fell_back ? ", because " + presenter_.fallback_reason() : "");
}

void Studio::wait_for_events() {
    // A new picture ends the wait at once, so these only pace the panel while there is none.
    constexpr double lively_ms = 7;
    constexpr double idle_ms = 500;
    const bool lively = session_.status().busy || lively_frames_ > 0 || ImGui::IsAnyItemActive();
    window_.process_events((lively ? lively_ms - since_events_.elapsed_ms() : idle_ms) / 1000);
    // ImGui takes a few frames to settle after an event.
    lively_frames_ = lively ? std::max(0, lively_frames_ - 1) : (since_events_.elapsed_ms() < idle_ms ? 4 : 0);
    if (session_.status().busy || ImGui::IsAnyItemActive()) lively_frames_ = 4;
    since_events_.lap_ms();
}

gl::Rectangle Studio::picture_area(Extent framebuffer) const {
    const int panel = std::min(framebuffer.width * 2 / 3, static_cast<int>(panel_width * gui_.scale()));
    return {panel, 0, framebuffer.width - panel, framebuffer.height};
}

bool Studio::update() {
    wait_for_events();
    const Extent framebuffer = window_.framebuffer_size();
    const gl::Rectangle area = picture_area(framebuffer);
    // A minimized window takes no pictures, so the engine rests too.
    if (framebuffer.count() == 0) {
        window_.process_events(0.1);
        return !window_.should_close();
    }
    session_.set_window({std::max(1, area.width), area.height});
    if (session_.take_picture([&](const Picture& picture) { presenter_.accept(picture); })) {
        const double elapsed_ms = since_picture_.lap_ms();
        frame_ms_ += (elapsed_ms - frame_ms_) * std::min(1.0, elapsed_ms / 250);
    }
    session_.refresh();
    report_changes();
    draw(framebuffer);
    window_.swap();

    const bool ran_out = session_.controls().last_frame && !session_.status().busy && session_.controls().playing;
    return !window_.should_close() && !leaving_ && !ran_out && fatal_error().empty();
}

std::string Studio::fatal_error() const {
    const engine::Status& status = session_.status();
    if (status.faulted || session_.controls().last_frame) {
        if (!status.frame_error.empty()) return status.frame_error;
    }
    // A plugin that compiled but cannot be launched was named on the command line, so that is where it is reported.
    return !status.plugin && session_.launch().plugin ? status.load_error : "";
}

void Studio::save_handover() {
    if (handover_ == nullptr) return;
    control::Handover::Geometry geometry{};
    glfwGetWindowPos(window_.native(), geometry.data(), &geometry[1]);
    glfwGetWindowSize(window_.native(), &geometry[2], &geometry[3]);
    handover_->save(session_.launch().request.file, session_.launch().language, session_.controls().input, geometry);
}

void Studio::report_changes() {
    const engine::Status& status = session_.status();
    if (status.plugin && session_.launch().plugin && !std::exchange(reported_, true))
        control::report(session_.launch(), status.warnings);
    const std::string& error = status.load_error.empty() ? status.frame_error : status.load_error;
    if (error != reported_error_ && !error.empty() && fatal_error().empty()) fmt::print(stderr, "{}\n", error);
    reported_error_ = error;
}

void Studio::handle_keys() {
    const auto is_down = [&](int key) { return glfwGetKey(window_.native(), key) == GLFW_PRESS; };
    if (!ImGui::GetIO().WantTextInput && ImGui::GetIO().KeyCtrl && is_down(GLFW_KEY_Q)) leaving_ = true;
}

void Studio::draw(Extent framebuffer) {
    const gl::Rectangle area = picture_area(framebuffer);
    gui_.begin_frame();
    handle_keys();
    panel_.draw(session_, presenter_, frame_ms_, static_cast<float>(area.x) / ImGui::GetIO().DisplayFramebufferScale.x);
    const bool has_picture = area.width > 0 && presenter_.extent().count() > 0;
    const gl::Rectangle picture = has_picture ? gl::fit(presenter_.extent(), area) : gl::Rectangle{};
    session_.handle_pointer(read_pointer(window_, picture));
    if (const auto box = session_.navigator().box()) draw_box(picture, *box);
    save_handover();

    glClearColor(0.07f, 0.075f, 0.09f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    if (has_picture) {
        if (session_.status().plugin->plan.settings.display.alpha) glEnable(GL_BLEND);
        glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
        presenter_.draw(picture);
        glDisable(GL_BLEND);
    }
    gui_.end_frame();
}

void Studio::finish() {
    if (const std::string error = fatal_error(); !error.empty()) throw Error(error);
    if (const Extent framebuffer = window_.framebuffer_size(); !options_.screenshot.empty()) {
        if (framebuffer.count() == 0) fail("cannot save {}: the window is minimized", options_.screenshot);
        // After a swap the back buffer is undefined.
        draw(framebuffer);
        write_array(options_.screenshot, gl::read_framebuffer(framebuffer));
    }
    if (const auto messages = debug_log_ ? debug_log_->take() : std::vector<std::string>{}; !messages.empty())
        fail("OpenGL reported: {}", join(messages, "\n"));
}

}  // namespace easel::studio
