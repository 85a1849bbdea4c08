#pragma once

#include <deque>
#include <mutex>

#include "engine/array.h"
#include "source/side_streams.h"

namespace easel::source {

/// Hands copies of arrays from a producer to one reader, the newest winning. Neither waits for the other. It has three
/// slots, in the arrays' own kind of memory, and allocates only when the arrays outgrow them.
class Mailbox {
public:
    Mailbox();
    Mailbox(const Mailbox&) = delete;
    Mailbox& operator=(const Mailbox&) = delete;
    ~Mailbox();

    /// Copies arrays that belong together: on `stream` if they are on a device, which must be current, or else at once.
    /// Throws Error.
    void post(std::span<const engine::Array> arrays, CUstream_st* stream);
    /// Blocks until the last copy has been made. Throws Error.
    void wait_for_post();

    // The rest is the reader's.
    /// Whether `take` would give something newer. It makes no CUDA call.
    [[nodiscard]] bool has_news() const;
    /// Whether the last post is yet to be taken; it may still be in its stream's queue.
    [[nodiscard]] bool is_behind() const;
    /// Takes the newest whole post, if there is news, and returns whether there was. Blocks for a kernel of its own.
    /// Throws Error if the device has died.
    bool take(SideStreams& streams);
    /// What was taken last, packed; one for each array. It lasts until the next `take`.
    [[nodiscard]] const std::vector<Picture>& taken() const { return taken_; }

    class Slots;

private:
    /// The layouts of the posts from this number on.
    struct Shapes {
        std::uint64_t first = 0;
        std::vector<Layout> layouts;
    };

    std::mutex posting_;
    mutable std::mutex mutex_;
    std::shared_ptr<Slots> written_;
    std::deque<Shapes> shapes_;
    std::uint64_t posted_number_ = 0;
    std::uint64_t taken_number_ = 0;
    std::shared_ptr<Slots> read_;
    std::vector<Picture> taken_;
};

}  // namespace easel::source
