#include "web/outbox.h"

#include <algorithm>

namespace easel::web {
namespace {

// How long a queue each kind of message may join. The first also rides out a page that is busy for a frame or two.
constexpr double picture_queue_ms = 40;
constexpr double background_queue_ms = 10;
/// How much of the link's time one piece takes.
constexpr double piece_ms = 8;
constexpr double smallest_piece_bytes = 256;
constexpr double largest_piece_bytes = 1 << 18;
/// Besides those that are on the link.
constexpr int most_undrawn = 4;
constexpr std::size_t remembered_draws = 256;

void append_number(std::string& out, std::size_t number, int length) {
    for (int byte = 0; byte < length; ++byte) out += static_cast<char>(number >> (8 * byte));
}

}  // namespace

void Outbox::add(Parcel parcel) {
    if (!parcel.is_picture()) return files_.push_back({std::move(parcel)});
    follow_up_.clear();
    if (parcel.is_follow_up) return follow_up_.push_back({std::move(parcel)});
    // A frame of video is needed by those after it.
    std::erase_if(pictures_,
                  [](const Sending& each) { return each.sent_bytes == 0 && each.parcel.kind <= Parcel::Kind::png; });
    pictures_.push_back({std::move(parcel)});
}

void Outbox::cancel_download() {
    std::erase_if(files_, [](const Sending& each) { return each.parcel.kind == Parcel::Kind::download; });
}

bool Outbox::has_window(double queue_ms) {
    if (!is_paced_ || static_cast<double>(link_.bytes_under_way()) < link_.window_bytes(queue_ms)) return true;
    link_.note_window_full();
    return false;
}

Outbox::Message Outbox::take_text() {
    auto next = texts_.upper_bound(last_topic_);
    if (next == texts_.end()) next = texts_.begin();
    last_topic_ = next->first;
    return {texts_.extract(next).mapped(), true};
}

Outbox::Message Outbox::take_piece(std::deque<Sending>& queue) {
    auto& [parcel, sent_bytes] = queue.front();
    const std::string& whole = *parcel.bytes;
    Message message{parcel.bytes};
    if (is_paced_) {
        const double length = std::clamp(link_.bytes_per_ms() * piece_ms, smallest_piece_bytes, largest_piece_bytes);
        std::string piece(1, static_cast<char>(parcel.kind));
        append_number(piece, sent_bytes, 4);
        append_number(piece, whole.size(), 4);
        append_number(piece, parcel.size.width, 2);
        append_number(piece, parcel.size.height, 2);
        piece.append(whole, sent_bytes, static_cast<std::size_t>(length));
        sent_bytes += piece.size() - header_bytes;
        message.bytes = std::make_shared<const std::string>(std::move(piece));
        if (sent_bytes < whole.size()) return message;
    }
    undrawn_ += parcel.is_picture() ? 1 : 0;
    queue.pop_front();
    return message;
}

std::optional<Outbox::Message> Outbox::choose() {
    if (has_sent_outcome_) return std::nullopt;
    if (texts_.contains(Topic::outcome)) {
        has_sent_outcome_ = texts_.size() == 1;
        return Message{texts_.extract(texts_.begin()).mapped(), true};
    }
    // Pictures take turns with texts and with files, so that none starves another.
    const bool has_file = is_files_turn_ && !files_.empty();
    if (!pictures_.empty() || !texts_.empty() || has_file) {
        if (!has_window(picture_queue_ms)) return std::nullopt;
        if (!texts_.empty() && (pictures_.empty() || !was_text_)) return take_text();
        is_files_turn_ = !has_file;
        return take_piece(has_file ? files_ : pictures_);
    }
    std::deque<Sending>& background = follow_up_.empty() ? files_ : follow_up_;
    if (background.empty() || !has_window(background_queue_ms)) return std::nullopt;
    return take_piece(background);
}

std::optional<Outbox::Message> Outbox::take(double now_ms) {
    std::optional<Message> message = choose();
    if (!message) return std::nullopt;
    was_text_ = message->is_text;
    if (is_paced_) link_.note_sent(message->bytes->size(), now_ms);
    return message;
}

void Outbox::note_drawn(double now_ms) {
    undrawn_ = std::max(0, undrawn_ - 1);
    drawn_ms_.push_back(now_ms);
    if (drawn_ms_.size() > remembered_draws) drawn_ms_.pop_front();
}

Room Outbox::room(double now_ms) const {
    Room room{.pictures = most_undrawn - undrawn_ - static_cast<int>(pictures_.size()),
              .has_heard_outcome = has_sent_outcome_ && link_.bytes_under_way() == 0};
    if (!is_paced_) return room;
    room.bytes_per_ms = link_.bytes_per_ms();
    room.is_at_limit = link_.is_at_limit(now_ms);
    room.round_trip_ms = link_.round_trip_ms();
    room.is_downloading =
        std::ranges::any_of(files_, [](const Sending& each) { return each.parcel.kind == Parcel::Kind::download; });
    // As many are on the link as the page draws in a round trip.
    room.pictures +=
        static_cast<int>(drawn_ms_.end() - std::ranges::lower_bound(drawn_ms_, now_ms - link_.answer_ms()));
    if (!pictures_.empty() || static_cast<double>(link_.bytes_under_way()) >= link_.window_bytes(picture_queue_ms))
        room.pictures = 0;
    return room;
}

}  // namespace easel::web
