#pragma once

#include <condition_variable>

#include "control/front_end.h"
#include "present/offscreen_renderer.h"
#include "web/encoder.h"
#include "web/listener.h"
#include "web/messages.h"
#include "web/paced_message.h"
#include "web/pointer_queue.h"
#include "web/transport.h"

namespace easel::web {

/// One session, shown to every browser that connects. All of them see, and may change, the same one.
class Service final : public control::FrontEnd {
public:
    /// The session and the listener must outlive it, and the session must have been refreshed.
    Service(control::Session& session, control::Commands commands, const Listener& listener,
            const ServeOptions& options);
    Service(control::Session& session, control::Commands commands, const Transport::Maker& make_transport,
            const ServeOptions& options);
    ~Service() override;

    bool update() override;

private:
    struct Client {
        Watch watch;
        std::optional<Extent> size;
        std::uint64_t sized_at = 0;
        std::map<Topic, std::string> told;
    };

    void wake();
    void wait();
    void handle(const Event& event);
    void obey(ClientId id, const Command& command);
    void follow_clients();
    void take_picture();
    void send_picture(const Picture& picture);
    [[nodiscard]] HostArray flatten(const Picture& picture);
    void tell_clients();
    void ask_program();

    control::Session& session_;
    control::Commands commands_;
    bool may_close_;
    bool goes_on_ = true;

    std::mutex mutex_;
    std::condition_variable woken_;
    bool has_news_ = true;

    std::unique_ptr<Transport> transport_;
    Encoder encoder_;
    std::optional<present::OffscreenRenderer> renderer_;

    std::map<ClientId, Client> clients_;
    PointerQueue pointers_;
    std::uint64_t resizes_ = 0;
    std::string picture_error_;
    PacedMessage log_message_{250};
    PacedMessage figure_message_{30};
    PacedMessage plots_message_{100};
    Extent room_{1280, 720};
    Stopwatch clock_;
    double next_picture_ms_ = 0;
    /// When a picture was last looked for. Asking the clock again would miss a time that has passed since.
    bool was_too_early_ = false;
    double next_telling_ms_ = 0;
    Stopwatch since_picture_;
};

}  // namespace easel::web
