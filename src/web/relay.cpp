#include "web/relay.h"

#include <algorithm>
#include <condition_variable>
#include <limits>
#include <utility>

#include "core/fail.h"
#include "core/notifier.h"
#include "web/page.h"

namespace easel {

struct Relay::Shared {
    std::mutex mutex;
    std::condition_variable changed;
    bool has_viewer = false;
    Update update;
    /// A plugin does not run until it has a size, and the page may be slow to say its own.
    std::vector<web::Event> events{{web::Event::Kind::joined},
                                   {.text = R"({"type": "size", "width": 640, "height": 480})"}};
    Notifier notify_viewer;

    /// Changes it under the lock, and wakes whoever waits.
    template <class Change>
    void edit(Change change) {
        const std::lock_guard lock(mutex);
        change();
        changed.notify_all();
    }
};

Relay::Relay() : shared_(std::make_shared<Shared>()) {}

std::string Relay::page() { return web::page_html("frame_link.js", ""); }

Relay::Update Relay::take(double seconds) {
    std::unique_lock lock(shared_->mutex);
    Update& update = shared_->update;
    shared_->changed.wait_for(lock, std::chrono::duration<double>(seconds > 0 ? std::min(seconds, 1e9) : 0),
                              [&] { return !update.messages.empty() || !update.picture.empty() || update.has_ended; });
    Update taken = std::exchange(update, {.has_ended = update.has_ended});
    lock.unlock();
    if (!taken.picture.empty()) shared_->notify_viewer();
    return taken;
}

void Relay::give(std::string message) {
    if (message.size() > web::most_message_bytes)
        fail("a page's message may take {} bytes, and this one has {}", web::most_message_bytes, message.size());
    std::unique_lock lock(shared_->mutex);
    shared_->changed.wait(lock, [&] {
        return shared_->events.size() < web::most_waiting_events || !shared_->has_viewer || shared_->update.has_ended;
    });
    if (shared_->events.size() < web::most_waiting_events) shared_->events.push_back({.text = std::move(message)});
    lock.unlock();
    shared_->notify_viewer();
}

namespace web {

RelayTransport::RelayTransport(const Relay& relay, std::function<void()> notify) : shared_(relay.shared_) {
    shared_->edit([&] {
        if (std::exchange(shared_->has_viewer, true)) fail("this relay has had a viewer; each needs a new one");
    });
    shared_->notify_viewer.set(std::move(notify));
}

RelayTransport::~RelayTransport() {
    shared_->notify_viewer.set(nullptr);
    shared_->edit([&] { shared_->update.has_ended = true; });
}

std::vector<Event> RelayTransport::take_events() {
    std::vector<Event> events;
    shared_->edit([&] { events.swap(shared_->events); });
    return events;
}

Room RelayTransport::room(ClientId /*viewer*/) const {
    const std::lock_guard lock(shared_->mutex);
    // A picture replaces one that has not been taken, so any number may be on their way.
    return {.pictures = shared_->update.picture.empty() ? std::numeric_limits<int>::max() : 0};
}

void RelayTransport::send(ClientId /*viewer*/, Topic topic, std::string text) {
    shared_->edit([&] { shared_->update.messages[topic_names[static_cast<std::size_t>(topic)]] = std::move(text); });
}

void RelayTransport::send(ClientId /*viewer*/, Parcel parcel) {
    shared_->edit([&] { shared_->update.picture = *parcel.bytes; });
}

}  // namespace web
}  // namespace easel
