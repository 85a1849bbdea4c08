#include "web/link_meter.h"

#include <algorithm>

namespace easel::web {
namespace {

constexpr double shortest_round_ms = 100;
constexpr double route_period_ms = 5000;
/// A message itself takes a few milliseconds of the link, so less is no queue.
constexpr double queue_limit_ms = 18;
/// A busy page confirms some messages late, but only a queue delays all of them for this long.
constexpr double queue_patience_ms = 60;
constexpr double longest_return_queue_ms = 300;
/// After a queue, the rate rests for this long, and then grows ever faster.
constexpr double rest_ms = 3000;
constexpr double limit_memory_ms = 30000;
constexpr double least_bytes_per_ms = 12;
constexpr double most_bytes_per_ms = 1e6;

}  // namespace

void LinkMeter::note_sent(std::size_t bytes, double now_ms) {
    if (under_way_.empty() && now_ms > round_.start_ms + 2 * shortest_round_ms) {
        round_ = {.start_ms = now_ms};
        late_since_ms_ = INFINITY;
    }
    under_way_.push_back({bytes, now_ms});
    bytes_under_way_ += bytes;
}

double LinkMeter::RecentLeast::note(double value, double now_ms) {
    if (now_ms > period_start_ms + route_period_ms) *this = {{value, values[0]}, now_ms};
    values[0] = std::min(values[0], value);
    return value - std::ranges::min(values);
}

void LinkMeter::note_received(double page_ms, double now_ms) {
    if (under_way_.empty()) return;
    const Message message = under_way_.front();
    under_way_.pop_front();
    bytes_under_way_ -= message.bytes;

    const double both_queues_ms = round_trip_ms_.note(now_ms - message.sent_ms, now_ms);
    // A page's clock may jump, but no more can be late than the round trip shows.
    const double queue_ms = std::min(both_queues_ms, one_way_ms_.note(page_ms - message.sent_ms, now_ms));
    return_queue_ms_ = std::min(both_queues_ms - queue_ms, longest_return_queue_ms);
    // What was sent before the rate fell says nothing about the new one.
    if (message.sent_ms < slowed_ms_) {
        round_ = {.start_ms = now_ms};
        return;
    }
    round_.bytes += static_cast<double>(message.bytes);
    late_since_ms_ = queue_ms > queue_limit_ms ? std::min(late_since_ms_, now_ms) : INFINITY;
    const bool has_queue = now_ms - late_since_ms_ >= queue_patience_ms;
    if (now_ms - round_.start_ms >= (has_queue ? queue_patience_ms : std::max(shortest_round_ms, round_trip_ms())))
        end_round(now_ms, has_queue);
}

void LinkMeter::end_round(double now_ms, bool has_queue) {
    const double delivered = round_.bytes / (now_ms - round_.start_ms);
    // A trickle of messages that are late tells of the page, or of others' traffic.
    const bool was_used = round_.was_full || delivered > bytes_per_ms_ / 16;
    if (was_used && has_queue) {
        // Behind a queue, what arrives is all that the link carries.
        bytes_per_ms_ = 0.9 * std::clamp(delivered, bytes_per_ms_ / 2, bytes_per_ms_);
        slowed_ms_ = now_ms;
        late_since_ms_ = INFINITY;
        growth_ = 0.01;
    } else if (delivered > bytes_per_ms_ / 2 && now_ms > slowed_ms_ + rest_ms) {
        // A queue shows only a few rounds later, so the rate stays near what is known to arrive.
        bytes_per_ms_ =
            std::max({bytes_per_ms_, 0.9 * delivered, std::min(bytes_per_ms_ * (1 + growth_), 2 * delivered)});
        growth_ = std::min(0.5, 1.1 * growth_);
    }
    bytes_per_ms_ = std::clamp(bytes_per_ms_, least_bytes_per_ms, most_bytes_per_ms);
    round_ = {.start_ms = now_ms};
}

bool LinkMeter::is_at_limit(double now_ms) const { return now_ms < slowed_ms_ + limit_memory_ms; }

double LinkMeter::round_trip_ms() const {
    const double least_ms = std::ranges::min(round_trip_ms_.values);
    return std::isinf(least_ms) ? 0 : least_ms;
}

}  // namespace easel::web
