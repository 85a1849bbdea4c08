#pragma once

#include <map>

#include "core/stopwatch.h"
#include "web/commands.h"
#include "web/messages.h"

namespace easel::web {

/// Keeps the pages' panels up to date. A page is told only what has changed. The longer a message is, the longer it
/// stands, so that it cannot fill the link.
class Teller {
public:
    struct Hearer {
        ClientId id = 0;
        Access access;
        Watch watch;
        Extent room;  ///< About what its page has for the picture.
    };

    /// The three must outlive it.
    Teller(const control::Session& session, const control::Commands& commands, Transport& transport, bool may_close)
        : session_(session), commands_(commands), transport_(transport), may_close_(may_close) {}

    /// `picture_error` is why the last picture could not be sent.
    void tell(const std::vector<Hearer>& hearers, const std::string& picture_error);
    /// The topics that a page asks for are told to it again.
    void repeat_watched(ClientId id);
    void remove(ClientId id) { told_.erase(id); }

private:
    struct Told {
        std::string text;
        double stands_until_ms = 0;
    };

    void show_gallery(ClientId id);

    const control::Session& session_;
    const control::Commands& commands_;
    Transport& transport_;
    bool may_close_;
    control::PassHistory history_;
    std::map<ClientId, std::map<Topic, Told>> told_;
    Stopwatch clock_;
};

}  // namespace easel::web
