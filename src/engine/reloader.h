#pragma once

#include <condition_variable>
#include <future>
#include <mutex>
#include <thread>

#include "engine/loader.h"

namespace easel::engine {

/// Watches a plugin's files from a thread of its own, and loads it again after each save. The newest save wins.
///
/// A save may have two outcomes: a quick build, then the final one or its error. The second is left out if another load
/// has started by then. If that load fails, the quick build gets its final one after all, together with that error.
class Reloader {
public:
    struct Outcome {
        std::shared_ptr<const CompiledPlugin> plugin;  ///< Null if there is nothing new to run.
        std::string error;
        bool after_save = true;  ///< False for the first load, one that was asked for, and a save's second outcome.
    };
    enum class Start : std::uint8_t { loaded, not_loaded };

    /// The loader must outlive it. Both functions are called from that thread: one as a load starts, and one with its
    /// outcome.
    Reloader(Loader& loader, Start start, std::function<void()> starting, std::function<void(Outcome)> deliver);
    Reloader(const Reloader&) = delete;
    Reloader& operator=(const Reloader&) = delete;
    /// Waits for a load that is under way, and for the final build of a quick one, and delivers them.
    ~Reloader();

    /// Loads again, as `request` says.
    void reload_as(Request request);

private:
    /// False once it is time to stop.
    bool rest(std::chrono::milliseconds duration);
    bool take_request();
    void load(bool after_save);
    /// Starts the job in the background that is due, unless one is still running.
    void start_job(bool may_warm_up);
    /// Waits for that job.
    void end_job();
    void loop(Start start);

    Loader& loader_;
    std::function<void()> starting_;
    std::function<void(Outcome)> deliver_;
    std::mutex mutex_;
    std::condition_variable stop_;
    std::optional<Request> next_request_;
    std::atomic<bool> stopping_ = false;

    // Only the thread uses these.
    /// A final build or a warm-up, which gives no plugin. There is one at a time, and no load waits for it.
    std::future<std::shared_ptr<const CompiledPlugin>> job_;
    bool is_job_awaited_ = false;  ///< It is the final build of the newest load.
    std::function<std::shared_ptr<const CompiledPlugin>()> next_final_build_;
    /// Set for as long as the last plugin that was delivered is a quick build.
    std::function<std::shared_ptr<const CompiledPlugin>()> finish_from_copy_;
    std::string load_error_;  ///< Of the newest load.
    bool is_warm_ = false;
    bool was_abandoned_ = false;  ///< The newest load, which must then be repeated.

    std::thread thread_;
};

}  // namespace easel::engine
