#pragma once

#include "easel/relay.h"
#include "web/transport.h"

namespace easel::web {

/// The viewer's end of a Relay. Its one page is there from the start.
class RelayTransport final : public Transport {
public:
    /// Throws Error if the relay has had a viewer.
    RelayTransport(const Relay& relay, std::function<void()> notify);
    ~RelayTransport() override;

    [[nodiscard]] std::vector<Event> take_events() override;
    [[nodiscard]] Room room(ClientId viewer) const override;
    void send(ClientId viewer, Topic topic, std::string text) override;
    void send(ClientId viewer, Parcel parcel) override;

private:
    std::shared_ptr<Relay::Shared> shared_;
};

}  // namespace easel::web
