#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "engine/loader.h"

namespace easel::engine {

/// Watches a plugin's files from a thread of its own, and loads it again after each save. The newest save wins.
class Reloader {
public:
    struct Outcome {
        std::shared_ptr<const CompiledPlugin> plugin;  ///< Null if the load failed.
        std::string error;
        bool after_save = true;  ///< False for the first load, and for one that was asked for.
    };
    enum class Start : std::uint8_t { loaded, not_loaded };

    /// The loader must outlive it. Both functions are called from that thread: one as a load starts, and one with its
    /// outcome.
    Reloader(Loader& loader, Start start, std::function<void()> starting, std::function<void(Outcome)> deliver);
    Reloader(const Reloader&) = delete;
    Reloader& operator=(const Reloader&) = delete;
    /// Waits for a compile that is under way.
    ~Reloader();

    /// Loads again, as `request` says.
    void reload_as(Request request);

private:
    /// False once it is time to stop.
    bool rest(std::chrono::milliseconds duration);
    bool take_request();
    void load(bool after_save);
    void loop(Start start);

    Loader& loader_;
    std::function<void()> starting_;
    std::function<void(Outcome)> deliver_;
    std::mutex mutex_;
    std::condition_variable stop_;
    std::optional<Request> next_request_;
    bool stopping_ = false;
    std::thread thread_;
};

}  // namespace easel::engine
