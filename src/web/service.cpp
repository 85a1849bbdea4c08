#include "web/service.h"

#include <algorithm>

#include "web/server.h"

namespace easel::web {
namespace {

constexpr double telling_period_ms = 33;
constexpr double idle_period_ms = 200;
/// How long a picture must stand before it is sent again without loss.
constexpr double stillness_ms = 150;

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
      transport_(make_transport([this] { wake(); })),
      encoder_(
          options.quality, [this](std::string file) { transport_->publish(std::move(file)); }, [this] { wake(); }) {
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
    if (was_too_early_) until_ms = std::min(until_ms, next_picture_ms_);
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
    if (clients_.empty()) return goes_on_;
    if (!session_.status().busy && since_picture_.elapsed_ms() > stillness_ms) encoder_.sharpen();
    if (clock_.elapsed_ms() >= next_telling_ms_) tell_clients();
    return goes_on_;
}

void Service::handle(const Event& event) {
    if (event.kind == Event::Kind::joined) {
        clients_[event.viewer] = {};
    } else if (event.kind == Event::Kind::left) {
        clients_.erase(event.viewer);
        pointers_.remove(event.viewer);
        session_.watch_value(event.viewer, std::nullopt);
    } else {
        try {
            obey(event.viewer, parse_command(event.text));
        } catch (const Error& error) {
            transport_->send(event.viewer, Topic::notice, describe_text("notice", error.what()));
        }
    }
}

void Service::obey(ClientId id, const Command& command) {
    Client& client = clients_.at(id);
    if (const auto* action = std::get_if<Action>(&command)) {
        pointers_.deliver(session_);
        (*action)(session_);
        // The change may be what causes a fault.
        ask_program();
        session_.refresh();
    } else if (const auto* event = std::get_if<control::PointerEvent>(&command)) {
        pointers_.add(id, *event);
        session_.watch_value(id, event->pointer.present ? std::optional(event->pointer.position) : std::nullopt);
    } else if (const auto* resize = std::get_if<Resize>(&command)) {
        client.size = resize->size;
        client.sized_at = ++resizes_;
        follow_clients();
        if (resize->refit) session_.refit();
    } else if (const auto* watch = std::get_if<Watch>(&command)) {
        client.watch = *watch;
        // Behind a relay, this may be a page that has been loaded again.
        for (const Topic topic : {Topic::inspector, Topic::profile, Topic::log}) client.told.erase(topic);
    } else if (std::holds_alternative<Close>(command)) {
        if (!may_close_) fail("this server is not stopped from a page");
        goes_on_ = false;
    } else {
        if (!commands_.command_line) fail("this viewer has no command line");
        transport_->send(id, Topic::command, describe_text("command", commands_.command_line()));
    }
}

void Service::follow_clients() {
    const auto latest = std::ranges::max_element(clients_, {}, [](const auto& entry) { return entry.second.sized_at; });
    if (latest != clients_.end() && latest->second.size) session_.set_window(room_ = *latest->second.size);
    session_.do_without_window();
    session_.profile(std::ranges::any_of(clients_, [](const auto& entry) { return entry.second.watch.profile; }));
    session_.set_inspecting(
        std::ranges::any_of(clients_, [](const auto& entry) { return entry.second.watch.inspector; }));
}

void Service::take_picture() {
    // A source is one frame ahead of this, so with no browser that has room, it rests.
    const double now_ms = clock_.elapsed_ms();
    was_too_early_ = now_ms < next_picture_ms_;
    if (was_too_early_ || !transport_->wants_picture() || !encoder_.has_room()) return;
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
    next_picture_ms_ = std::max(next_picture_ms_ + 1000 / std::clamp(session_.fps(), 60.0, 240.0), now_ms);
    since_picture_.lap_ms();
    session_.refresh();
}

HostArray Service::flatten(const Picture& picture) {
    if (!renderer_ || renderer_->cuda_device() != picture.cuda_device()) renderer_.emplace(picture.cuda_device());
    return renderer_->draw(picture);
}

void Service::send_picture(const Picture& picture) {
    // GL would take the GPU from the plugin. The picture after a pause is GL's again, and so that of a render.
    const bool runs_free = session_.is_playing() && session_.rate().is_free();
    if (picture.geometry.shapes.empty() || (runs_free && encoder_.can_paint(picture.geometry)))
        return encoder_.submit(picture);
    const HostArray drawn = flatten(picture);
    encoder_.submit(
        {.data = drawn.bytes().data(), .layout = drawn.layout(), .display = {.alpha = picture.display.alpha}});
}

void Service::tell_clients() {
    next_telling_ms_ = clock_.elapsed_ms() + telling_period_ms;
    const std::string plugin = describe_plugin(session_, commands_.command_line != nullptr, may_close_);
    const std::string problems =
        describe_problems(session_, picture_error_.empty() ? encoder_.error() : picture_error_);
    const std::string state = describe_state(session_, clients_.size());
    const std::string& figure = figure_message_.renewed([&] { return describe_figure(session_, room_); });
    const std::string& plots = plots_message_.renewed([&] { return describe_plots(session_); });
    for (auto& entry : clients_) {
        Client& client = entry.second;
        const auto tell = [&](Topic topic, const std::string& text) {
            if (client.told[topic] != text) transport_->send(entry.first, topic, client.told[topic] = text);
        };
        tell(Topic::plugin, plugin);
        tell(Topic::problems, problems);
        tell(Topic::state, state);
        tell(Topic::figure, figure);
        tell(Topic::plots, plots);
        tell(Topic::value, describe_value(session_.value_under(entry.first)));
        if (client.watch.inspector) tell(Topic::inspector, describe_inspector(session_));
        if (client.watch.profile) tell(Topic::profile, describe_profile(session_));
        if (client.watch.log) tell(Topic::log, log_message_.renewed([&] { return describe_log(session_.log()); }));
    }
}

void Service::ask_program() {
    const Extent window = session_.controls().input.window;
    if (commands_.go_on && !commands_.go_on(session_, {0, 0, window.width, window.height}, {})) goes_on_ = false;
}

}  // namespace easel::web
