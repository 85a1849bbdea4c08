#include "engine/reloader.h"

#include "core/pipe.h"
#include "core/stopwatch.h"

namespace easel::engine {

Reloader::Reloader(Loader& loader, Start start, std::function<void()> starting, std::function<void(Outcome)> deliver)
    : loader_(loader),
      starting_(std::move(starting)),
      deliver_(std::move(deliver)),
      thread_(&Reloader::loop, this, start) {}

Reloader::~Reloader() {
    {
        const std::lock_guard lock(mutex_);
        stopping_ = true;
    }
    stop_.notify_all();
    thread_.join();
}

bool Reloader::rest(std::chrono::milliseconds duration) {
    std::unique_lock lock(mutex_);
    return !stop_.wait_for(lock, duration, [&] { return stopping_; });
}

void Reloader::reload_as(Request request) {
    const std::lock_guard lock(mutex_);
    next_request_ = std::move(request);
}

bool Reloader::take_request() {
    const std::lock_guard lock(mutex_);
    if (next_request_) loader_.set_request(std::move(*next_request_));
    return std::exchange(next_request_, std::nullopt).has_value();
}

void Reloader::load(bool after_save) {
    starting_();
    Outcome outcome{.after_save = after_save};
    try {
        outcome.plugin = loader_.load();
    } catch (const std::exception& error) {
        outcome.error = error.what();
        // An editor that saves in several steps leaves the file missing or empty for a moment.
        rest(std::chrono::milliseconds(30));
    }
    if (!loader_.is_stale()) deliver_(std::move(outcome));
}

void Reloader::loop(Start start) {
    leave_signals_to_other_threads();
    if (start == Start::not_loaded) load(false);
    const Stopwatch running;
    bool warm = false;
    // Polling, unlike inotify, follows links and renames and works on network drives; a few stat calls cost little.
    while (rest(std::chrono::milliseconds(10))) {
        if (const bool asked = take_request(), saved = loader_.is_stale(); asked || saved) {
            load(saved);
        } else if (!warm && running.elapsed_ms() > 500) {
            // Not at once, so as not to slow the first frames.
            warm = true;
            loader_.compiler().warm_up();
        }
    }
}

}  // namespace easel::engine
