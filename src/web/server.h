#pragma once

#include "web/listener.h"
#include "web/transport.h"

namespace easel::web {

/// Serves the page and its WebSockets from a thread of its own.
class Server final : public Transport {
public:
    /// The listener must outlive it.
    Server(const Listener& listener, std::function<void()> notify);
    ~Server() override;

    [[nodiscard]] std::vector<Event> take_events() override;
    [[nodiscard]] Room room(ClientId viewer) const override;
    void send(ClientId viewer, Topic topic, std::string text) override;
    void send(ClientId viewer, Parcel parcel) override;
    void cancel_download(ClientId viewer) override;

private:
    class Hub;
    class Connection;
    std::unique_ptr<Hub> hub_;
};

}  // namespace easel::web
