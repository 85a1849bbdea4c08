#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <deque>

namespace easel::web {

/// Finds the rate that a link carries without a queue, from how long the page takes to confirm each message. TCP cannot
/// tell: ssh and proxies take megabytes at once, and queue them. Times are in milliseconds, on the caller's clock.
class LinkMeter {
public:
    void note_sent(std::size_t bytes, double now_ms);
    /// The oldest message that was under way arrived at `page_ms` on the page's clock, which may start anywhere. So a
    /// queue on the way back, as an upload makes, is not taken for one on the way there.
    void note_received(double page_ms, double now_ms);

    [[nodiscard]] double bytes_per_ms() const { return bytes_per_ms_; }
    /// Whether a queue has shown of late that the link has no more.
    [[nodiscard]] bool is_at_limit(double now_ms) const;
    /// With no queue.
    [[nodiscard]] double round_trip_ms() const;
    /// The same, with the queue that the answers have now.
    [[nodiscard]] double answer_ms() const { return round_trip_ms() + return_queue_ms_; }
    [[nodiscard]] std::size_t bytes_under_way() const { return bytes_under_way_; }
    /// How many bytes may be under way, if they are to queue for so long at most.
    [[nodiscard]] double window_bytes(double queue_ms) const { return bytes_per_ms_ * (answer_ms() + queue_ms); }
    /// Something had to wait for the window.
    void note_window_full() { round_.was_full = true; }

private:
    struct Message {
        std::size_t bytes = 0;
        double sent_ms = 0;
    };
    /// The least of this period and of the one before, so that a longer route is noticed.
    struct RecentLeast {
        std::array<double, 2> values{INFINITY, INFINITY};
        double period_start_ms = 0;

        /// Returns by how much `value` is greater.
        double note(double value, double now_ms);
    };
    /// The rate changes once in each.
    struct Round {
        double start_ms = 0;
        double bytes = 0;
        bool was_full = false;
    };

    void end_round(double now_ms, bool has_queue);

    std::deque<Message> under_way_;
    std::size_t bytes_under_way_ = 0;
    double bytes_per_ms_ = 500;
    Round round_;
    RecentLeast round_trip_ms_;
    RecentLeast one_way_ms_;
    double return_queue_ms_ = 0;
    double late_since_ms_ = INFINITY;
    double slowed_ms_ = -INFINITY;
    double growth_ = 0.5;
};

}  // namespace easel::web
