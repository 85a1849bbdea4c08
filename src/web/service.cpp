#include "web/service.h"

#include <algorithm>

namespace easel::web {
namespace {

constexpr double telling_period_ms = 33;
constexpr double log_period_ms = 250;
constexpr double idle_period_ms = 200;
/// How long a picture must stand before it is sent again without loss.
constexpr double stillness_ms = 150;

}  // namespace

Service::Service(const Listener& listener, control::Launch launch, const std::string& fault, Setup setup)
    : setup_(std::move(setup)),
      log_([] {}),
      server_(listener, [this] { wake(); }),
      encoder_(
          setup_.quality, [this](std::string file) { server_.publish(std::move(file)); }, [this] { wake(); }),
      workspace_(setup_.options, std::move(launch),
                 {.frames = setup_.options.frames, .faults = setup_.faults, .halted_by = fault, .notify = [this] {
                      wake();
                  }}) {
    // After a fault nothing is launched, but a save must be noticed even before a viewer is back.
    if (!fault.empty()) live().set_window({setup_.handover->window()[2], setup_.handover->window()[3]});
    save_handover();
}

void Service::wake() {
    {
        const std::lock_guard lock(mutex_);
        has_news_ = true;
    }
    woken_.notify_one();
}

void Service::wait() {
    const double now_ms = clock_.elapsed_ms();
    double until_ms = viewers_.empty() ? now_ms + idle_period_ms : next_telling_ms_;
    if (was_too_early_) until_ms = std::min(until_ms, next_picture_ms_);
    std::unique_lock lock(mutex_);
    woken_.wait_for(lock, std::chrono::duration<double, std::milli>(until_ms - now_ms), [&] { return has_news_; });
    has_news_ = false;
}

void Service::update() {
    wait();
    live().refresh();
    for (const Event& event : server_.take_events()) handle(event);
    pointers_.deliver(live());
    follow_viewers();
    save_handover();
    take_picture();

    const engine::Status& status = live().status();
    reporter_.report_notes(live());
    if (status.plugin || !status.load_error.empty()) {
        const std::string& error = status.load_error.empty() ? status.frame_error : status.load_error;
        reporter_.report_error(error.empty() ? picture_error_ : error);
    }
    if (!viewers_.empty() && !status.busy && since_picture_.elapsed_ms() > stillness_ms) encoder_.sharpen();
    if (!viewers_.empty() && clock_.elapsed_ms() >= next_telling_ms_) tell_viewers();
}

void Service::handle(const Event& event) {
    if (event.kind == Event::Kind::joined) {
        viewers_[event.viewer] = {};
    } else if (event.kind == Event::Kind::left) {
        viewers_.erase(event.viewer);
        pointers_.remove(event.viewer);
    } else {
        try {
            obey(event.viewer, parse_command(event.text));
        } catch (const Error& error) {
            server_.send(event.viewer, Topic::notice, describe_text("notice", error.what()));
        }
    }
}

void Service::obey(ViewerId id, const Command& command) {
    Viewer& viewer = viewers_.at(id);
    if (const auto* action = std::get_if<Action>(&command)) {
        pointers_.deliver(live());
        (*action)(live());
        live().refresh();
        // The change may be what causes a fault.
        save_handover();
    } else if (const auto* event = std::get_if<control::PointerEvent>(&command)) {
        pointers_.add(id, *event);
        viewer.pointer = event->pointer.present ? std::optional(event->pointer.position) : std::nullopt;
    } else if (const auto* resize = std::get_if<Resize>(&command)) {
        viewer.size = resize->size;
        viewer.sized_at = ++resizes_;
        if (resize->refit) live().refit();
    } else if (const auto* watch = std::get_if<Watch>(&command)) {
        viewer.watch = *watch;
    } else {
        server_.send(id, Topic::command, describe_text("command", workspace_.command_line()));
    }
}

void Service::follow_viewers() {
    const auto latest = std::ranges::max_element(viewers_, {}, [](const auto& entry) { return entry.second.sized_at; });
    if (latest != viewers_.end() && latest->second.size) live().set_window(*latest->second.size);
    live().profile(std::ranges::any_of(viewers_, [](const auto& entry) { return entry.second.watch.profile; }));
}

void Service::take_picture() {
    // The engine runs one frame ahead of this, so with no viewer that has room, it rests.
    const double now_ms = clock_.elapsed_ms();
    was_too_early_ = now_ms < next_picture_ms_;
    if (was_too_early_ || !server_.wants_picture() || !encoder_.has_room()) return;
    try {
        if (!live().take_picture([&](const Picture& picture) { send_picture(picture); })) return;
        picture_error_.clear();
    } catch (const Error& error) {
        picture_error_ = error.what();
        if (live().controls().playing) live().set_playing(false);
    }
    // Keeping to a timetable, rather than to a gap, makes up for late wakings.
    const double period_ms = 1000 / std::clamp(setup_.options.fps, 60.0, 240.0);
    next_picture_ms_ = std::max(next_picture_ms_ + period_ms, now_ms);
    since_picture_.lap_ms();
    live().refresh();
}

void Service::send_picture(const Picture& picture) {
    if (picture.geometry.shapes.empty()) {
        encoder_.submit(picture);
    } else {
        if (!stage_) stage_.emplace(live().device().cuda_ordinal());
        const HostArray drawn = stage_->draw(picture);
        encoder_.submit(
            {.data = drawn.bytes().data(), .layout = drawn.layout(), .display = {.alpha = picture.display.alpha}});
    }
    probe_.follow(picture, !live().controls().playing || live().controls().last_frame);
    for (auto& [id, viewer] : viewers_) {
        if (viewer.pointer) viewer.reading = probe_.read(picture, *viewer.pointer);
    }
}

void Service::tell_viewers() {
    next_telling_ms_ = clock_.elapsed_ms() + telling_period_ms;
    const std::string plugin = describe_plugin(live());
    const std::string problems = describe_problems(live(), picture_error_.empty() ? encoder_.error() : picture_error_);
    const std::string state = describe_state(live(), viewers_.size());
    for (auto& entry : viewers_) {
        Viewer& viewer = entry.second;
        const auto tell = [&](Topic topic, const std::string& text) {
            if (viewer.told[topic] != text) server_.send(entry.first, topic, viewer.told[topic] = text);
        };
        tell(Topic::plugin, plugin);
        tell(Topic::problems, problems);
        tell(Topic::state, state);
        if (!viewer.pointer) {
            viewer.reading.reset();
        } else if (std::optional<Reading> kept = probe_.read_kept(*viewer.pointer)) {
            viewer.reading = std::move(kept);
        }
        tell(Topic::value, describe_value(viewer.reading));
        if (viewer.watch.profile) tell(Topic::profile, describe_profile(live()));
        if (!viewer.watch.log) continue;
        if (log_message_.empty() || since_log_.elapsed_ms() > log_period_ms) {
            log_message_ = describe_log(log_);
            since_log_.lap_ms();
        }
        tell(Topic::log, log_message_);
    }
}

void Service::save_handover() {
    if (setup_.handover == nullptr) return;
    const engine::FrameInput& input = live().controls().input;
    setup_.handover->save(setup_.options, live().launch().language, input,
                          {0, 0, input.window.width, input.window.height}, {});
}

}  // namespace easel::web
