#pragma once

#include <condition_variable>

#include "present/offscreen_renderer.h"
#include "web/commands.h"
#include "web/file_exchange.h"
#include "web/listener.h"
#include "web/pointer_queue.h"
#include "web/teller.h"

namespace easel::web {

/// One session, shown to every browser that connects. All of them see the same one, and those who steer may change it.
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
        Access access;
        Watch watch;
        std::optional<Extent> size;
        std::uint64_t sized_at = 0;
    };

    void wake();
    void wait();
    void handle(const Event& event);
    void obey(ClientId id, const Command& command);
    void point(ClientId id, const control::PointerEvent& event);
    void follow_change();
    void hurry();
    [[nodiscard]] double picture_due_ms() const;
    void follow_clients();
    void take_picture();
    void send_picture(const Picture& picture);
    [[nodiscard]] HostArray flatten(const Picture& picture);
    void tell_clients();
    void ask_program();

    control::Session& session_;
    control::Commands commands_;
    bool may_close_;
    std::function<void()> on_outcome_heard_;
    double period_ms_;
    double telling_period_ms_;
    bool goes_on_ = true;

    std::mutex mutex_;
    std::condition_variable woken_;
    bool has_news_ = true;

    std::unique_ptr<Transport> transport_;
    PictureSender sender_;
    FileExchange files_;
    Teller teller_;
    std::optional<present::OffscreenRenderer> renderer_;

    std::map<ClientId, Client> clients_;
    PointerQueue pointers_;
    std::uint64_t resizes_ = 0;
    std::string picture_error_;
    Extent room_{1280, 720};
    Stopwatch clock_;
    double next_picture_ms_ = 0;
    /// When a picture was last looked for. Asking the clock again would miss a time that has passed since.
    bool was_too_early_ = false;
    /// How many of the next pictures go ahead of the timetable, to show a change.
    int hurried_pictures_ = 0;
    Stopwatch since_change_;
    double next_telling_ms_ = 0;
    Stopwatch since_picture_;
};

}  // namespace easel::web
