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
    return !stop_.wait_for(lock, duration, [&] { return stopping_.load(); });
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
    is_job_awaited_ = is_warm_ = was_abandoned_ = false;
    next_final_build_ = nullptr;
    Loader::Reloaded loaded;
    load_error_.clear();
    try {
        loaded = after_save ? loader_.reload() : Loader::Reloaded{loader_.load()};
    } catch (const compile::Abandoned&) {
        was_abandoned_ = true;
    } catch (const std::exception& error) {
        load_error_ = error.what();
        // An editor that saves in several steps leaves the file missing or empty for a moment.
        rest(std::chrono::milliseconds(30));
    }
    if (was_abandoned_ || loader_.is_stale()) return;
    if (loaded.plugin) finish_from_copy_ = std::move(loaded.finish_from_copy);
    next_final_build_ = loaded.plugin ? std::move(loaded.finish) : finish_from_copy_;
    deliver_({std::move(loaded.plugin), load_error_, after_save});
}

void Reloader::start_job(bool may_warm_up) {
    if (job_.valid()) return;
    if (next_final_build_) {
        is_job_awaited_ = true;
        job_ = std::async(std::launch::async, std::exchange(next_final_build_, nullptr));
    } else if (may_warm_up && !std::exchange(is_warm_, true)) {
        const std::function<void()> warm_up = loader_.warm_up([this] { return stopping_.load(); });
        if (!warm_up) return;
        job_ = std::async(std::launch::async, [warm_up] {
            warm_up();
            return std::shared_ptr<const CompiledPlugin>();
        });
    }
}

void Reloader::end_job() {
    if (!job_.valid()) return;
    const bool is_awaited = std::exchange(is_job_awaited_, false);
    Outcome outcome{.after_save = false};
    try {
        outcome.plugin = job_.get();
    } catch (const compile::Abandoned&) {
        was_abandoned_ = was_abandoned_ || is_awaited;
        return;
    } catch (const std::exception& error) {
        outcome.error = error.what();
    }
    // The compiler read the files itself, so after a save its code may not be what the plan describes.
    if (!is_awaited || loader_.is_stale()) return;
    finish_from_copy_ = nullptr;
    if (!load_error_.empty()) outcome.error = load_error_;
    deliver_(std::move(outcome));
}

void Reloader::loop(Start start) {
    leave_signals_to_other_threads();
    if (start == Start::not_loaded) load(false);
    const Stopwatch running;
    // Polling, unlike inotify, follows links and renames and works on network drives; a few stat calls cost little.
    while (rest(std::chrono::milliseconds(10))) {
        if (const bool asked = take_request(), saved = was_abandoned_ || loader_.is_stale(); asked || saved)
            load(saved);
        if (job_.valid() && job_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) end_job();
        // Not at once, so as not to slow the first frames.
        start_job(running.elapsed_ms() > 500);
    }
    end_job();
    start_job(false);
    end_job();
}

}  // namespace easel::engine
