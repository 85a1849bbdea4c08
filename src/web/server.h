#pragma once

#include "web/listener.h"
#include "web/transport.h"

namespace easel::web {

/// Serves the page and its WebSockets from a thread of its own.
///
/// A picture is a binary message, which a viewer acknowledges with a binary message of its own. A viewer that is a
/// few behind gets no more until it catches up, and then gets the newest.
class Server final : public Transport {
public:
    /// The listener must outlive it.
    Server(const Listener& listener, std::function<void()> notify);
    ~Server() override;

    [[nodiscard]] std::vector<Event> take_events() override;
    [[nodiscard]] bool wants_picture() const override;
    void send(ClientId viewer, Topic topic, std::string text) override;
    void publish(std::string picture) override;

private:
    class Hub;
    class Connection;
    std::unique_ptr<Hub> hub_;
};

}  // namespace easel::web
