#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "crash_handler.h"
#include "engine/engine.h"
#include "source/plugin_source.h"

namespace easel::app {

struct FaultPolicy {
    /// How long one frame may take; 0 for no limit.
    double time_limit_s = 0;
    /// Gets the message, on any thread or in a signal handler, and must end the process: a crashed or running kernel
    /// cannot be unwound. Without it, nothing is watched.
    std::function<void(const std::string&)> end_process;
};

/// Catches the faults that no call returns from: a crash on the CPU, and a frame over the time limit.
/// A process has one at a time.
class FaultWatch {
public:
    /// The engine must outlive it.
    FaultWatch(const engine::Engine& engine, FaultPolicy policy);
    FaultWatch(const FaultWatch&) = delete;
    FaultWatch& operator=(const FaultWatch&) = delete;
    ~FaultWatch();

private:
    void watch_time();

    const engine::Engine& engine_;
    FaultPolicy policy_;
    std::optional<CrashHandler> crash_handler_;
    std::mutex mutex_;
    std::condition_variable stop_;
    bool stopping_ = false;
    std::thread thread_;
};

/// The first lease loads the code, which can crash too.
[[nodiscard]] source::PluginSource::Lease watched_lease(source::PluginSource& plugin, const FaultPolicy& policy);

}  // namespace easel::app
