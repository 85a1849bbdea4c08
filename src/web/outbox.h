#pragma once

#include <map>
#include <optional>

#include "web/link_meter.h"
#include "web/transport.h"

namespace easel::web {

/// What waits to go to one viewer, and when each part may. It is held here, where a newer part can replace it, and not
/// in the network's queues. Times are in milliseconds, on the caller's clock.
class Outbox {
public:
    /// A piece starts with its parcel's kind in one byte. Then come where the piece lies in the parcel and the parcel's
    /// length, in four bytes each, and its width and height, in two each. The lowest byte is first.
    static constexpr std::size_t header_bytes = 13;

    struct Message {
        Bytes bytes;
        bool is_text = false;
    };

    /// See Access::is_paced.
    explicit Outbox(bool is_paced) : is_paced_(is_paced) {}

    void add(Topic topic, Bytes text) { texts_[topic] = std::move(text); }
    void add(Parcel parcel);
    /// What to write now, if anything.
    [[nodiscard]] std::optional<Message> take(double now_ms);

    void cancel_download();

    void note_received(double page_ms, double now_ms) { link_.note_received(page_ms, now_ms); }
    /// The page has drawn a picture, or passed over it for a newer one.
    void note_drawn(double now_ms);
    [[nodiscard]] Room room(double now_ms) const;

private:
    struct Sending {
        Parcel parcel;
        std::size_t sent_bytes = 0;
    };

    [[nodiscard]] bool has_window(double queue_ms);
    [[nodiscard]] Message take_text();
    [[nodiscard]] Message take_piece(std::deque<Sending>& queue);
    [[nodiscard]] std::optional<Message> choose();

    bool is_paced_;
    LinkMeter link_;
    std::map<Topic, Bytes> texts_;
    Topic last_topic_ = Topic::command;
    bool was_text_ = false;
    bool has_sent_outcome_ = false;
    bool is_files_turn_ = false;
    std::deque<Sending> pictures_;
    std::deque<Sending> follow_up_;  ///< One at most.
    std::deque<Sending> files_;
    int undrawn_ = 0;  ///< Of those that have left whole.
    std::deque<double> drawn_ms_;
};

}  // namespace easel::web
