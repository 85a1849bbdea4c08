#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "engine/download.h"
#include "record/sinks.h"

namespace easel::record {

/// Takes pictures to a sink, so that kernels, downloads and encoders all run at once. It holds two frames more than it
/// has threads, within 1 GiB, or two frames if that is more. One thread may push; any may call the rest.
class Pipeline {
public:
    struct Status {
        std::int64_t written = 0;
        bool done = false;    ///< The sink has finished.
        std::string kept_in;  ///< Once it is done: what Sink::finish said.
        std::string error;    ///< The first, which closes the pipeline.
    };

    /// With `threads` at 0, there is one for each core that this process may use. An ordered sink gets one.
    Pipeline(std::unique_ptr<Sink> sink, int threads);
    Pipeline(const Pipeline&) = delete;
    Pipeline& operator=(const Pipeline&) = delete;
    /// Closes it early if it is open, and blocks until it is done.
    ~Pipeline();

    /// Whether `push` would take a frame without waiting.
    [[nodiscard]] bool has_room() const;
    /// Blocks as `push` would, for so long at most. False if `push` would still wait.
    [[nodiscard]] bool wait_for_room(std::chrono::milliseconds patience) const;
    /// Blocks until there is room, and starts the download; the picture is then free. False, and the frame is dropped,
    /// if the pipeline is closed. Throws Error.
    bool push(const Picture& picture, engine::Download::As as, FrameLabel label);
    /// Takes no more frames, and lets the sink finish after those it has. Only the first call counts.
    void close(Ending ending);

    [[nodiscard]] Status status() const;
    /// Blocks until the sink has had every frame so far. It is for the thread that pushes.
    [[nodiscard]] Status drain() const;
    /// Blocks until it is done, or for so long at most.
    Status wait(std::chrono::milliseconds patience = std::chrono::years(1)) const;

private:
    struct Slot {
        engine::Download download;
        FrameLabel label;
    };

    [[nodiscard]] bool has_free_slot() const { return !free_.empty() || slots_.size() < capacity_; }
    void work();
    /// Runs `action` without the lock, and returns whether it succeeded.
    template <class Action>
    bool attempt(std::unique_lock<std::mutex>& lock, Action action);

    std::unique_ptr<Sink> sink_;
    std::size_t most_slots_;
    mutable std::mutex mutex_;
    std::condition_variable queued_;
    mutable std::condition_variable progressed_;
    std::size_t capacity_ = 1;
    std::deque<Slot> slots_;
    std::vector<Slot*> free_;
    std::deque<Slot*> queue_;
    std::optional<Ending> ending_;
    int working_ = 0;
    Status status_;
    std::vector<std::jthread> threads_;
};

}  // namespace easel::record
