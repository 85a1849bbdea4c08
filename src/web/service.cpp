#include "web/service.h"

#include <algorithm>
#include <ranges>

#include "web/server.h"

namespace easel::web {
namespace {

constexpr double shortest_telling_period_ms = 33;
constexpr double render_telling_period_ms = 500;
constexpr double idle_period_ms = 200;
/// How long a picture must stand before it is sent again without loss.
constexpr double stillness_ms = 150;
/// Changes that come closer together are one gesture, of which only the start is hurried.
constexpr double gesture_gap_ms = 150;

}  // namespace

Service::Service(control::Session& session, control::Commands commands, const Listener& listener,
                 const ServeOptions& options)
    : Service(
          session, std::move(commands),
          [&](std::function<void()> notify) { return std::make_unique<Server>(listener, std::move(notify)); },
          options) {}

Service::Service(control::Session& session, control::Commands commands, const Transport::Maker& make_transport,
                 const ServeOptions& options)
    : session_(session),
      commands_(std::move(commands)),
      may_close_(options.may_close),
      on_outcome_heard_(options.on_outcome_heard),
      period_ms_(1000 / std::clamp(session.fps(), 60.0, 240.0)),
      telling_period_ms_(session.status().progress ? render_telling_period_ms : shortest_telling_period_ms),
      transport_(make_transport([this] { wake(); })),
      sender_(*transport_, options.quality, period_ms_, [this] { wake(); }),
      files_(session, commands_, *transport_, options.upload_folder),
      teller_(session, commands_, *transport_, may_close_) {
    ask_program();
    session_.on_news.set([this] { wake(); });
}

Service::~Service() { session_.on_news.set(nullptr); }

void Service::wake() {
    {
        const std::lock_guard lock(mutex_);
        has_news_ = true;
    }
    woken_.notify_one();
}

void Service::wait() {
    const double now_ms = clock_.elapsed_ms();
    double until_ms = clients_.empty() ? now_ms + idle_period_ms : next_telling_ms_;
    if (was_too_early_) until_ms = std::min(until_ms, picture_due_ms());
    std::unique_lock lock(mutex_);
    woken_.wait_for(lock, std::chrono::duration<double, std::milli>(until_ms - now_ms), [&] { return has_news_; });
    has_news_ = false;
}

bool Service::update() {
    wait();
    session_.refresh();
    for (const Event& event : transport_->take_events()) handle(event);
    pointers_.deliver(session_);
    follow_clients();
    ask_program();
    take_picture();
    session_.report();
    files_.update();
    // A render that has ended is about to exit.
    const bool has_outcome = !session_.status().outcome.empty();
    const auto has_heard = [this](ClientId id) { return transport_->room(id).has_heard_outcome; };
    if (has_outcome && on_outcome_heard_ && std::ranges::all_of(clients_ | std::views::keys, has_heard))
        on_outcome_heard_();
    if (clients_.empty()) return goes_on_;
    sender_.update(!session_.status().busy && since_picture_.elapsed_ms() > stillness_ms);
    if (clock_.elapsed_ms() >= next_telling_ms_ || has_outcome) tell_clients();
    return goes_on_;
}

void Service::handle(const Event& event) {
    const ClientId id = event.viewer;
    if (event.kind == Event::Kind::joined) {
        clients_[id] = {event.access};
        sender_.add(id, event.access);
    } else if (event.kind == Event::Kind::left) {
        clients_.erase(id);
        sender_.remove(id);
        teller_.remove(id);
        files_.cancel_upload(id);
        files_.cancel_download(id);
        pointers_.remove(id);
        session_.watch_value(id, std::nullopt);
    } else if (event.kind == Event::Kind::uploaded) {
        if (files_.append(id, event.text)) follow_change();
    } else {
        try {
            obey(id, parse_command(event.text));
        } catch (const Error& error) {
            transport_->send(id, Topic::notice, describe_text("notice", error.what()));
        }
    }
}

void Service::follow_change() {
    // The change may be what causes a fault.
    ask_program();
    session_.refresh();
}

void Service::hurry() {
    if (since_change_.lap_ms() < gesture_gap_ms) return;
    // A plugin that plays at our pace is one frame ahead.
    hurried_pictures_ = session_.can_reset() && session_.is_playing() && !session_.rate().is_free() ? 2 : 1;
}

// The time is made up for afterwards, so a simulation runs no faster.
double Service::picture_due_ms() const { return next_picture_ms_ - (hurried_pictures_ > 0 ? 2 * period_ms_ : 0); }

void Service::point(ClientId id, const control::PointerEvent& event) {
    if (clients_.at(id).access.steers) {
        pointers_.add(id, event);
        if (event.wheel != 0) hurry();
    }
    session_.watch_value(id, event.pointer.present ? std::optional(event.pointer.position) : std::nullopt);
}

void Service::obey(ClientId id, const Command& command) {
    Client& client = clients_.at(id);
    if (!client.access.steers && !is_for_watchers(command)) fail("this address is only for watching");
    const bool moves_file = std::holds_alternative<Download>(command) || std::holds_alternative<UploadRequest>(command);
    if (moves_file && !client.access.is_paced) fail("this link carries no files");

    if (const auto* action = std::get_if<Action>(&command)) {
        pointers_.deliver(session_);
        (*action)(session_);
        hurry();
        follow_change();
    } else if (const auto* program_action = std::get_if<ProgramAction>(&command)) {
        const std::string news = (*program_action)(session_, commands_);
        if (!news.empty()) transport_->send(id, Topic::notice, describe_text("notice", news));
        follow_change();
    } else if (const auto* event = std::get_if<control::PointerEvent>(&command)) {
        point(id, *event);
    } else if (const auto* resize = std::get_if<Resize>(&command)) {
        client.size = resize->size;
        if (!client.access.steers) return;
        client.sized_at = ++resizes_;
        follow_clients();
        if (resize->refit) session_.refit();
    } else if (const auto* watch = std::get_if<Watch>(&command)) {
        client.watch = *watch;
        // Behind a relay, this may be a page that has been loaded again.
        teller_.repeat_watched(id);
    } else if (const auto* pictures = std::get_if<ChoosePictures>(&command)) {
        sender_.set_mode(id, pictures->mode, pictures->decodes_video);
    } else if (const auto* download = std::get_if<Download>(&command)) {
        files_.start_download(id, *download, sender_);
    } else if (const auto* upload = std::get_if<UploadRequest>(&command)) {
        files_.start_upload(id, *upload);
    } else if (const auto* cancel = std::get_if<Cancel>(&command)) {
        return *cancel == Cancel::upload ? files_.cancel_upload(id) : files_.cancel_download(id);
    } else if (std::holds_alternative<Close>(command)) {
        if (!may_close_) fail("this server is not stopped from a page");
        goes_on_ = false;
    } else {
        if (!commands_.command_line) fail("this viewer has no command line");
        transport_->send(id, Topic::command, describe_text("command", commands_.command_line()));
    }
}

void Service::follow_clients() {
    const auto is_any = [&](auto test) { return std::ranges::any_of(clients_ | std::views::values, test); };
    const auto latest = std::ranges::max_element(clients_, {}, [](const auto& entry) { return entry.second.sized_at; });
    const bool is_sized = latest != clients_.end() && latest->second.sized_at > 0;
    if (is_sized) room_ = latest->second.size.value_or(room_);
    // Those who only watch have no say in the size, but must not wait for one.
    const bool is_only_watched = !clients_.empty() && !is_any([](const Client& each) { return each.access.steers; });
    if (is_sized || is_only_watched) session_.set_window(room_);
    sender_.set_page_size(room_);
    session_.do_without_window();
    session_.profile(is_any([](const Client& each) { return each.watch.profile; }));
    session_.set_inspecting(is_any([](const Client& each) { return each.watch.inspector; }));
}

void Service::take_picture() {
    // A source is one frame ahead of this, so with no browser that has room, it rests.
    const double now_ms = clock_.elapsed_ms();
    was_too_early_ = now_ms < picture_due_ms();
    if (was_too_early_ || !sender_.wants_picture()) return;
    try {
        if (!session_.take_picture({[this](const Picture& picture) { send_picture(picture); },
                                    [this](const Picture& picture) { return flatten(picture); }}))
            return;
        picture_error_.clear();
    } catch (const Error& error) {
        if (std::exchange(picture_error_, error.what()) != error.what()) session_.log().add_message(picture_error_);
        if (session_.can_reset() && session_.is_playing()) session_.set_playing(false);
    }
    // Keeping to a timetable, rather than to a gap, makes up for late wakings.
    next_picture_ms_ = std::max(next_picture_ms_ + period_ms_, now_ms);
    hurried_pictures_ = std::max(0, hurried_pictures_ - 1);
    since_picture_.lap_ms();
    session_.refresh();
}

HostArray Service::flatten(const Picture& picture) {
    if (!renderer_ || renderer_->cuda_device() != picture.cuda_device()) renderer_.emplace(picture.cuda_device());
    return renderer_->draw(picture);
}

void Service::send_picture(const Picture& picture) {
    using Urgency = PictureSender::Urgency;
    const Urgency urgency = std::array{Urgency::usual, Urgency::answer, Urgency::stale}[hurried_pictures_];
    // GL would take the GPU from the plugin. The picture after a pause is GL's again, and so that of a render.
    const bool runs_free = session_.is_playing() && session_.rate().is_free();
    if (picture.geometry.shapes.empty() || (runs_free && sender_.can_paint(picture.geometry)))
        return sender_.submit(picture, urgency);
    const HostArray drawn = flatten(picture);
    sender_.submit(
        {.data = drawn.bytes().data(), .layout = drawn.layout(), .display = {.alpha = picture.display.alpha}}, urgency);
}

void Service::tell_clients() {
    next_telling_ms_ = clock_.elapsed_ms() + telling_period_ms_;
    std::vector<Teller::Hearer> hearers;
    hearers.reserve(clients_.size());
    for (const auto& [id, client] : clients_)
        hearers.push_back({id, client.access, client.watch, client.size.value_or(room_)});
    teller_.tell(hearers, picture_error_.empty() ? sender_.error() : picture_error_);
}

void Service::ask_program() {
    const Extent window = session_.controls().input.window;
    if (commands_.go_on && !commands_.go_on(session_, {0, 0, window.width, window.height}, {})) goes_on_ = false;
}

}  // namespace easel::web
