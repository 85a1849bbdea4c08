#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "web/listener.h"

namespace easel::web {

using ClientId = std::uint64_t;

/// What a text message is about. One that has not left yet is replaced by the next on its topic, so a viewer that
/// does not read costs a bounded amount of memory.
enum class Topic : std::uint8_t { plugin, problems, state, value, inspector, profile, log, notice, command };

struct Event {
    enum class Kind : std::uint8_t { joined, spoke, left };

    Kind kind = Kind::spoke;
    ClientId viewer = 0;
    std::string text;
};

/// Serves the page and its WebSockets from a thread of its own. No call waits for the network.
///
/// A picture is a binary message, which a viewer acknowledges with a binary message of its own. A viewer that is a
/// few behind gets no more until it catches up, and then gets the newest.
class Server {
public:
    /// The listener must outlive it. `notify` is called from that thread when there is an event, or room for a picture.
    Server(const Listener& listener, std::function<void()> notify);
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;
    ~Server();

    [[nodiscard]] std::vector<Event> take_events();
    /// Whether any viewer has room for another picture.
    [[nodiscard]] bool wants_picture() const;

    void send(ClientId viewer, Topic topic, std::string text);
    /// Offers an image file to every viewer, and to those that come later. Any thread may call it.
    void publish(std::string picture);

private:
    class Hub;
    class Connection;
    std::unique_ptr<Hub> hub_;
};

}  // namespace easel::web
