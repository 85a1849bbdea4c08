#include "web/pointer_queue.h"

namespace easel::web {
namespace {

constexpr double longest_wait_ms = 250;
constexpr std::size_t most_waiting = 256;

bool holds_more(const engine::Pointer& pointer, const engine::Pointer& other) {
    return (pointer.buttons & ~other.buttons) != 0 || (pointer.keys & ~other.keys) != 0;
}

}  // namespace

void PointerQueue::add(ClientId viewer, const control::PointerEvent& event) {
    if (owner_holds_ && viewer != owner_) return;
    owner_ = viewer;
    owner_holds_ = holds_more(event.pointer, {});
    events_.push_back(event);
}

void PointerQueue::remove(ClientId viewer) {
    if (viewer == owner_) add(viewer, {});
}

void PointerQueue::deliver(control::Session& session) {
    for (; !events_.empty(); events_.pop_front()) {
        const control::PointerEvent& event = events_.front();
        const bool press_is_unseen = session.is_playing() && pressed_at_frame_ == session.controls().input.frame &&
                                     since_press_.elapsed_ms() < longest_wait_ms;
        if (press_is_unseen && holds_more(delivered_, event.pointer) && events_.size() < most_waiting) return;
        session.handle_pointer(event);
        session.refresh();
        if (holds_more(event.pointer, std::exchange(delivered_, event.pointer))) {
            pressed_at_frame_ = session.controls().input.frame;
            since_press_.lap_ms();
        }
    }
}

}  // namespace easel::web
