#pragma once

#include <deque>

#include "control/session.h"
#include "web/transport.h"

namespace easel::web {

/// Makes one pointer out of all the viewers'. Whoever holds a button or a key has it until they let go. A network
/// may deliver a press and its release together, so the release waits until a frame has seen the press.
class PointerQueue {
public:
    void add(ClientId viewer, const control::PointerEvent& event);
    /// Lets go of whatever the viewer held.
    void remove(ClientId viewer);
    /// Hands the session the events that need not wait.
    void deliver(control::Session& session);

private:
    std::deque<control::PointerEvent> events_;
    ClientId owner_ = 0;
    bool owner_holds_ = false;
    engine::Pointer delivered_;
    std::optional<std::int64_t> pressed_at_frame_;
    Stopwatch since_press_;
};

}  // namespace easel::web
