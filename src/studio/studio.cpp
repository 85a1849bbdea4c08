#include "studio/studio.h"

#include <glad/gl.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <algorithm>
#include <cstdlib>

#include "core/crash.h"
#include "core/files.h"
#include "core/text.h"
#include "easel/io.h"
#include "gl/framebuffer.h"
#include "studio/pointer.h"
#include "studio/shortcuts.h"

namespace easel::studio {
namespace {

/// Room for the picture at its own size, when it has one that is not tiny or larger than most screens.
std::optional<Extent> size_to_suit(const control::Launch& launch) {
    if (!launch.plugin) return std::nullopt;
    const plugin::Formulas& size = launch.plugin->plan.resources[0].size;
    const int slots = launch.plugin->plan.slot_count;
    if (size[0].reads(0, slots) || size[1].reads(0, slots)) return std::nullopt;
    return Extent{panel_width + static_cast<int>(std::clamp(size[0]({}), 512.0, 1600.0)),
                  static_cast<int>(std::clamp(size[1]({}), 512.0, 1000.0))};
}

/// The session wakes the window, and a fault keeps what has been recorded.
control::SessionOptions connected(gl::Window& window, Recording& recording, control::SessionOptions options) {
    options.notify = [&window] { window.wake(); };
    if (!options.faults.end_process) return options;
    options.faults.end_process = [&recording, end = options.faults.end_process](const std::string& message) {
        // On a busy machine or a cold disk, ffmpeg can take many seconds just to start.
        constexpr std::chrono::seconds patience(60);
        prolong_crash_report(patience);
        const std::string outcome = recording.conclude(patience);
        end(outcome.empty() ? message : message + "\n" + outcome);
    };
    return options;
}

}  // namespace

Studio::Studio(const control::Options& options, control::Launch launch, control::SessionOptions session_options,
               StudioOptions studio_options)
    : options_(std::move(studio_options)),
      keeps_preferences_(!session_options.frames),
      preferences_(keeps_preferences_ ? control::Preferences::load() : control::Preferences{}),
      window_("Kernel Easel", size_to_suit(launch).value_or(preferences_.window)),
      debug_log_(std::getenv("EASEL_GL_DEBUG") != nullptr ? std::optional<gl::DebugLog>(std::in_place) : std::nullopt),
      events_(window_),
      gui_(window_),
      placement_(window_),
      log_([this] { window_.wake(); }),
      presenter_(std::in_place, options_.present, launch.opened.device->cuda_ordinal()),
      workspace_(options, std::move(launch), connected(window_, recording_, std::move(session_options))),
      fps_(options.fps) {
    preferences_.vsync = preferences_.vsync && options_.vsync;
    if (options_.handover != nullptr && options_.handover->has_state()) {
        placement_.set_geometry(options_.handover->window());
        preferences_ = options_.handover->preferences();
    }
    follow_workspace();
    save_handover();
}

void Studio::follow_workspace() {
    const int before = std::exchange(generation_, workspace_.generation());
    if (before == generation_) return;
    recording_.stop();
    const std::optional<int> cuda_device = session().device().cuda_ordinal();
    // --present is a demand on the plugin that it was given with; another may be on a back end that has only one path.
    if (before >= 0) presenter_.emplace(cuda_device ? options_.present : present::Path::automatic, cuda_device);
    facts_.path = present::name_of(presenter_->path());
    facts_.path_reason = cuda_device ? std::string_view(presenter_->fallback_reason()) : "";
    glfwSetWindowTitle(window_.native(), (session().launch().request.file.stem().string() + " - Kernel Easel").c_str());
    if (before >= 0) return;
    fmt::print(stderr, "running on {}, presenting by {}{}{}\n", session().device().name(), facts_.path,
               facts_.path_reason.empty() ? "" : ", because ", facts_.path_reason);
}

bool Studio::wait_for_events() {
    // A new picture ends the wait at once, so these only pace the panel while there is none.
    constexpr double lively_ms = 7;
    constexpr double idle_ms = 250;
    if (session().status().busy || ImGui::IsAnyItemActive()) lively_frames_ = 4;
    const Stopwatch waited;
    window_.process_events((lively_frames_ > 0 ? lively_ms - since_events_.elapsed_ms() : idle_ms) / 1000);
    since_events_.lap_ms();
    // ImGui takes a few frames to settle after an event.
    if (std::exchange(events_.stirred, false)) lively_frames_ = 4;
    if (lively_frames_ > 0) {
        --lively_frames_;
        return true;
    }
    // News from the engine that came just as the wait ran out is seen by its effects.
    const std::uint64_t version = session().status().version;
    session().refresh();
    if (waited.elapsed_ms() < idle_ms || session().status().version != version) lively_frames_ = 4;
    return lively_frames_ > 0 || overlay_.is_fading();
}

gl::Rectangle Studio::picture_area(Extent framebuffer) const {
    const int panel = preferences_.panel
                          ? std::min(framebuffer.width * 2 / 3, static_cast<int>(panel_width * window_.content_scale()))
                          : 0;
    return {panel, 0, framebuffer.width - panel, framebuffer.height};
}

void Studio::take_picture() {
    const Stopwatch clock;
    try {
        bool has_geometry = false;
        const auto accept = [&](const Picture& picture) {
            presenter_->accept(picture);
            has_geometry = !picture.geometry.shapes.empty();
            if (!has_geometry) recording_.offer([&](record::Recorder& recorder) { recorder.add(picture); });
        };
        if (!session().take_picture(std::ref(accept))) return;
        if (has_geometry) recording_.offer([&](record::Recorder& recorder) { recorder.add(presenter_->read_back()); });
    } catch (const Error& error) {
        // A picture that GL cannot hold is no reason to lose the window, unless there is nobody to tell.
        if (session().controls().last_frame) throw;
        session().set_playing(false);
        recording_.stop();
        overlay_.announce(error.what());
        return;
    }
    accept_ms_ = clock.elapsed_ms();
    const double elapsed_ms = since_picture_.lap_ms();
    facts_.frame_ms += (elapsed_ms - facts_.frame_ms) * std::min(1.0, elapsed_ms / 250);
}

bool Studio::update() {
    if (const std::string outcome = recording_.take_outcome(); !outcome.empty()) {
        overlay_.announce(outcome);
        log_.add_message("note: " + outcome);
        lively_frames_ = 4;
    }
    const bool needs_drawing = wait_for_events();
    const Extent framebuffer = window_.framebuffer_size();
    // A minimized window takes no pictures, so the engine rests too.
    if (framebuffer.count() == 0) window_.process_events(0.1);
    if (framebuffer.count() == 0 || !needs_drawing) return !window_.should_close();

    follow_workspace();
    if (std::exchange(applied_vsync_, preferences_.vsync) != preferences_.vsync) window_.set_vsync(preferences_.vsync);
    const gl::Rectangle area = picture_area(framebuffer);
    session().set_window(preferences_.resolution_for({area.width, area.height}));
    take_picture();
    session().refresh();
    report_changes();
    draw(framebuffer);
    window_.swap();
    serve_requests();

    const bool ran_out = session().controls().last_frame && session().plan() != nullptr && !session().status().busy &&
                         session().controls().playing;
    return !window_.should_close() && !requests_.leave && !ran_out && fatal_error().empty();
}

std::string Studio::fatal_error() {
    const engine::Status& status = session().status();
    if ((status.faulted || session().controls().last_frame) && !status.frame_error.empty()) return status.frame_error;
    // A plugin that compiled but cannot be launched was named on the command line, so that is where it is reported.
    return !status.plugin && session().launch().plugin ? status.load_error : "";
}

void Studio::save_handover() {
    if (options_.handover == nullptr) return;
    options_.handover->save(workspace_.options(), session().launch().language, session().controls().input,
                            placement_.geometry(), preferences_);
}

void Studio::report_changes() {
    const engine::Status& status = session().status();
    reporter_.report_notes(session());
    const std::string& error = status.load_error.empty() ? status.frame_error : status.load_error;
    if (fatal_error().empty()) reporter_.report_error(error);
}

void Studio::draw(Extent framebuffer) {
    const gl::Rectangle area = picture_area(framebuffer);
    const Ui ui{workspace_, session(), preferences_, log_,
                facts_,     requests_, map_,         [this](const std::string& text) { overlay_.announce(text); }};
    gui_.begin_frame();
    for (const KeyPress press : std::exchange(events_.presses, {})) handle_key(ui, press);
    const float left = static_cast<float>(area.x) / ImGui::GetIO().DisplayFramebufferScale.x;
    panel_.draw(ui, left);
    overlay_.draw(ui, left);

    const bool has_picture = presenter_->extent().count() > 0 && session().plan() != nullptr;
    const gl::Rectangle picture = has_picture ? gl::fit(presenter_->extent(), area) : gl::Rectangle{};
    const control::PointerEvent event = read_pointer(window_, picture);
    if (event.pointer.present) facts_.pointer = event.pointer.position;
    session().handle_pointer(event);
    if (const auto box = session().navigator().box()) draw_box(picture, *box);
    save_handover();
    map_.end_frame();

    glClearColor(0.07f, 0.075f, 0.09f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    if (has_picture) {
        const Stopwatch clock;
        if (session().plan()->settings.display.alpha) glEnable(GL_BLEND);
        glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
        presenter_->draw(picture);
        glDisable(GL_BLEND);
        facts_.present_ms += (accept_ms_ + clock.elapsed_ms() - facts_.present_ms) / 8;
    }
    gui_.end_frame();
}

void Studio::save_picture() {
    if (presenter_->extent().count() == 0) fail("There is no picture to save yet");
    const fs::path file = unused_path(session().launch().request.file.stem().string(), ".png");
    write_array(file, presenter_->read_back());
    overlay_.announce("Saved " + fs::absolute(file).string());
}

void Studio::serve_requests() {
    std::ranges::move(std::exchange(events_.dropped_files, {}), std::back_inserter(requests_.files));
    if (std::exchange(requests_.toggle_full_screen, false)) placement_.toggle_full_screen();
    try {
        if (std::exchange(requests_.screenshot, false)) save_picture();
        if (std::exchange(requests_.toggle_recording, false))
            overlay_.announce(recording_.toggle(session().launch().request.file.stem().string(), fps_));
        if (!requests_.open.empty()) workspace_.open(std::exchange(requests_.open, ""));
        for (const std::string& file : std::exchange(requests_.files, {}))
            overlay_.announce(workspace_.open_file(file));
    } catch (const std::runtime_error& error) {
        overlay_.announce(error.what());
        log_.add_message(error.what());
    }
    facts_.recording = recording_.is_on();
    if (generation_ != workspace_.generation()) lively_frames_ = 4;
    follow_workspace();
}

void Studio::finish() {
    if (const std::string outcome = recording_.conclude(std::chrono::hours(1)); !outcome.empty())
        fmt::print(stderr, "note: {}\n", outcome);
    if (const std::string error = fatal_error(); !error.empty()) throw Error(error);
    if (keeps_preferences_) {
        // GLFW scales the size that a window is made with.
        const Placement::Geometry geometry = placement_.geometry();
        const auto unscaled = [&](int pixels) {
            return std::max(200, static_cast<int>(static_cast<float>(pixels) / gui_.scale()));
        };
        if (generation_ > 0 || !size_to_suit(session().launch()))
            preferences_.window = {unscaled(geometry[2]), unscaled(geometry[3])};
        control::Preferences kept = preferences_;
        if (!options_.vsync) kept.vsync = control::Preferences::load().vsync;
        kept.save();
    }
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
