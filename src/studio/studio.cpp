#include "studio/studio.h"

#include <glad/gl.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <algorithm>
#include <cstdlib>

#include "core/files.h"
#include "core/text.h"
#include "easel/io.h"
#include "gl/framebuffer.h"
#include "studio/drawing_painter.h"
#include "studio/pointer.h"
#include "studio/shortcuts.h"

namespace easel::studio {
namespace {

/// Room for the picture at its own size, unless that is tiny or larger than most screens.
Extent size_to_suit(Extent picture, int panel, const figure::Margins& margins) {
    const auto pixels = [](double lines) { return static_cast<int>(std::lround(lines * gui::line_pixels)); };
    return {panel + std::clamp(picture.width, 512, 1600) + pixels(margins.left) + pixels(margins.right),
            std::clamp(picture.height, 512, 1000) + pixels(margins.top) + pixels(margins.bottom)};
}

}  // namespace

Studio::Studio(control::Session& session, control::Commands commands, StudioOptions options)
    : session_(session),
      commands_(std::move(commands)),
      options_(std::move(options)),
      preferences_(options_.preferences ? *options_.preferences : control::Preferences::load()),
      fits_picture_(session.status().fixed_size.has_value()),
      window_("Kernel Easel",
              fits_picture_ ? size_to_suit(*session.status().fixed_size, preferences_.panel_width, session.margins())
                            : preferences_.window),
      debug_log_(std::getenv("EASEL_GL_DEBUG") != nullptr ? std::optional<gl::DebugLog>(std::in_place) : std::nullopt),
      events_(window_),
      gui_(window_),
      placement_(window_),
      feed_(session, *options_.recording, options_.present) {
    window_.leave_glfw_started();
    preferences_.vsync = preferences_.vsync && options_.vsync;
    if (options_.resumed) {
        placement_.set_geometry(options_.resumed->first);
        preferences_ = options_.resumed->second;
    }
    follow_session();
    if (options_.introduces_itself) {
        fmt::print(stderr, "running on {}, presenting by {}{}{}\n", session_.status().device, status_.path,
                   status_.path_reason.empty() ? "" : ", because ", status_.path_reason);
    }
    if (commands_.go_on) commands_.go_on(session_, placement_.geometry(), preferences_);
    session_.on_news.set([this] { window_.wake(); });
}

Studio::~Studio() { session_.on_news.set(nullptr); }

void Studio::follow_session() {
    const present::Presenter& presenter = feed_.presenter();
    status_.path = present::name_of(presenter.path());
    status_.path_reason = presenter.cuda_device() ? presenter.fallback_reason() : "";
    status_.recording = options_.recording->is_on();
    const int before = std::exchange(generation_, session_.generation());
    if (before == generation_) return;
    fits_picture_ = fits_picture_ && before < 0;
    options_.recording->stop();
    lively_frames_ = 4;
    glfwSetWindowTitle(window_.native(), (session_.file_stem() + " - Kernel Easel").c_str());
}

bool Studio::wait_for_events() {
    // A new picture ends the wait at once, so these only pace the panel while there is none. Where drawing takes time
    // from the program's kernels, the next picture comes before the panel is due.
    const double lively_ms = feed_.interrupts_device() ? std::max(30.0, 1500 / std::max(30.0, session_.fps())) : 7;
    constexpr double idle_ms = 250;
    if (session_.status().busy || feed_.is_awaiting() || ImGui::IsAnyItemActive()) lively_frames_ = 4;
    // There, it is drawn no more often than a screen would show it, however many sources or events ask.
    if (const double early_ms = 900 / std::max(60.0, session_.fps()) - since_events_.elapsed_ms();
        feed_.interrupts_device())
        std::this_thread::sleep_for(std::chrono::duration<double, std::milli>(early_ms));
    const Stopwatch waited;
    window_.process_events((lively_frames_ > 0 ? lively_ms - since_events_.elapsed_ms() : idle_ms) / 1000);
    since_events_.lap_ms();
    // ImGui takes a few frames to settle after an event.
    if (std::exchange(events_.stirred, false)) lively_frames_ = 4;
    if (lively_frames_ > 0) {
        --lively_frames_;
        return true;
    }
    // News that came just as the wait ran out, or that wakes nobody, is seen by its effects.
    const std::uint64_t version = session_.status().version;
    session_.refresh();
    if (waited.elapsed_ms() < idle_ms || session_.status().version != version) lively_frames_ = 4;
    return lively_frames_ > 0 || overlay_.is_fading();
}

gl::Rectangle Studio::picture_area(Extent framebuffer) const {
    const int panel =
        preferences_.panel
            ? std::min(framebuffer.width * 2 / 3, static_cast<int>(preferences_.panel_width * window_.content_scale()))
            : 0;
    return {panel, 0, framebuffer.width - panel, framebuffer.height};
}

gl::Rectangle Studio::within_margins(gl::Rectangle area) const {
    const figure::Margins margins = session_.margins();
    const auto pixels = [&](double lines) {
        return static_cast<int>(std::lround(lines * gui::line_pixels * window_.content_scale()));
    };
    return {area.x + pixels(margins.left), area.y + pixels(margins.bottom),
            std::max(1, area.width - pixels(margins.left) - pixels(margins.right)),
            std::max(1, area.height - pixels(margins.top) - pixels(margins.bottom))};
}

void Studio::take_picture() {
    const Stopwatch clock;
    try {
        if (!feed_.take()) return;
    } catch (const Error& error) {
        // A picture that GL cannot hold is no reason to lose the window, unless there is nobody to tell.
        if (session_.controls().last_frame) throw;
        if (session_.can_reset()) session_.set_playing(false);
        options_.recording->stop();
        overlay_.announce(error.what());
        return;
    }
    accept_ms_ = clock.elapsed_ms();
}

bool Studio::update() {
    if (const std::string outcome = options_.recording->take_outcome(); !outcome.empty()) {
        overlay_.announce(outcome);
        session_.log().add_message("note: " + outcome);
        lively_frames_ = 4;
    }
    const bool needs_drawing = wait_for_events();
    const Extent framebuffer = window_.framebuffer_size();
    // A minimized window takes no pictures, so its sources rest too.
    if (framebuffer.count() == 0) window_.process_events(0.1);
    if (framebuffer.count() == 0 || !needs_drawing) return !window_.should_close();

    if (std::exchange(applied_vsync_, preferences_.vsync) != preferences_.vsync) window_.set_vsync(preferences_.vsync);
    const gl::Rectangle area = within_margins(picture_area(framebuffer));
    session_.set_window(preferences_.resolution_for({area.width, area.height}));
    if (std::exchange(requests_.refit, false)) session_.refit();
    take_picture();
    session_.refresh();
    follow_session();
    draw(framebuffer);
    session_.report();
    window_.swap();
    serve_requests();
    return !window_.should_close() && !requests_.leave;
}

void Studio::draw_picture(const Ui& ui, gl::Rectangle area) {
    const bool has_picture = feed_.extent().count() > 0;
    const gl::Rectangle picture = has_picture ? gl::fit(feed_.extent(), area) : gl::Rectangle{};
    const control::PointerEvent event = read_pointer(window_, picture, std::exchange(events_.pressed_places, {}));
    session_.handle_pointer(event);
    const bool has_magnifier = preferences_.panel && preferences_.tab == control::Tab::inspect;
    session_.watch_value(
        0, event.pointer.present && !has_magnifier ? std::optional(event.pointer.position) : std::nullopt);
    if (commands_.go_on && !commands_.go_on(session_, placement_.geometry(), preferences_)) requests_.leave = true;

    glClearColor(0.07f, 0.075f, 0.09f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    if (!has_picture) return;
    if (const auto box = session_.box()) draw_box(picture, *box);
    const auto [corner, size] = placement(picture);
    const figure::Drawing drawing =
        session_.drawing({area.width, area.height}, gui::line_pixels * window_.content_scale());
    paint_drawing(drawing, *ImGui::GetBackgroundDrawList(), corner, size, ImGui::GetFontSize());
    map_.note_picture(corner, size, drawing);
    draw_labels(ui, corner, size);
    const Stopwatch clock;
    feed_.draw(picture);
    status_.present_ms += (accept_ms_ + clock.elapsed_ms() - status_.present_ms) / 8;
}

void Studio::handle_keys(const Ui& ui) {
    for (const KeyPress press : std::exchange(events_.presses, {})) {
        if (press.key == GLFW_KEY_ESCAPE) chooser_.cancel();
        if (!chooser_.is_open() || press == KeyPress{GLFW_KEY_Q, true}) handle_key(ui, press);
    }
}

void Studio::draw(Extent framebuffer) {
    const gl::Rectangle area = picture_area(framebuffer);
    const auto announce = [this](const std::string& text) { overlay_.announce(text); };
    const Ui ui{commands_, session_, preferences_, status_, requests_, map_, announce, options_.draw_own_widgets};
    gui_.begin_frame();
    status_.scale = gui_.scale();
    handle_keys(ui);
    const float left = static_cast<float>(area.x) / ImGui::GetIO().DisplayFramebufferScale.x;
    panel_.draw(ui, left);
    overlay_.draw(ui, left);
    chooser_.draw(ui);
    draw_picture(ui, within_margins(area));
    map_.end_frame();
    gui_.end_frame();
}

control::FileRequest Studio::picture_request() {
    const auto save_to = [this](const fs::path& file) {
        feed_.capture([file](const HostArray& pixels) { write_array(file, pixels); });
        return "Saved " + file.string();
    };
    return {.title = "Save the picture",
            .purpose = control::FileRequest::Purpose::save,
            .extensions = {".png", ".jpg", ".jpeg"},
            .name = session_.file_stem() + ".png",
            .act = save_to};
}

void Studio::serve_opening() {
    const auto tell = [this](const std::string& outcome) {
        overlay_.announce(outcome);
        lively_frames_ = 4;
    };
    if (const std::optional<std::string> outcome = chooser_.carry_out()) tell(*outcome);
    if (const auto index = std::exchange(requests_.go_back, std::nullopt)) tell(commands_.go_back(session_, *index));
    if (const auto index = std::exchange(requests_.close_kept, std::nullopt)) commands_.close_kept(session_, *index);
    if (std::exchange(requests_.close_all_kept, false)) {
        while (!commands_.kept().empty()) commands_.close_kept(session_, 0);
    }
    if (std::exchange(requests_.load_offered_state, false)) tell(session_.load_offered_state());
    if (!requests_.open.empty()) tell(commands_.open_demo(session_, std::exchange(requests_.open, "")));
    if (!requests_.open_file.empty()) tell(commands_.open_file(session_, std::exchange(requests_.open_file, {})));
    for (const std::string& file : std::exchange(events_.dropped_files, {})) {
        if (commands_.drop_file) tell(commands_.drop_file(session_, file));
    }
}

void Studio::serve_requests() {
    if (std::exchange(requests_.save_picture_as, false)) requests_.choose_file = picture_request();
    if (std::exchange(requests_.toggle_full_screen, false)) placement_.toggle_full_screen();
    const auto save = [this](const HostArray& pixels) {
        const fs::path file = unused_path(session_.file_stem(), ".png");
        write_array(file, pixels);
        overlay_.announce("Saved " + fs::absolute(file).string());
    };
    try {
        if (std::exchange(requests_.screenshot, false)) feed_.capture(save);
        if (std::exchange(requests_.toggle_recording, false)) {
            const bool in_real_time = preferences_.records_real_time;
            overlay_.announce(options_.recording->toggle(session_.file_stem(), options_.recording_fps, in_real_time));
            // It starts with the picture that is shown now.
            if (in_real_time) session_.repaint();
        }
        if (const fs::path preset = std::exchange(requests_.preset, {}); !preset.empty())
            overlay_.announce(session_.load_preset(preset));
        serve_opening();
    } catch (const std::runtime_error& error) {
        overlay_.announce(error.what());
        session_.log().add_message(error.what());
    }
    follow_session();
}

void Studio::finish() {
    if (const std::string outcome = options_.recording->conclude(std::chrono::hours(1)); !outcome.empty())
        fmt::print(stderr, "note: {}\n", outcome);
    if (!options_.preferences) {
        // GLFW scales the size that a window is made with.
        const Placement::Geometry geometry = placement_.geometry();
        const auto unscaled = [&](int pixels) {
            return std::max(200, static_cast<int>(static_cast<float>(pixels) / gui_.scale()));
        };
        if (!fits_picture_) preferences_.window = {unscaled(geometry[2]), unscaled(geometry[3])};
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
