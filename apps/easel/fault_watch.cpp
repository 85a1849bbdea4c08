#include "fault_watch.h"

#include "compile/crash_site.h"

namespace easel::app {

FaultWatch::FaultWatch(const engine::Engine& engine, FaultPolicy policy) : engine_(engine), policy_(std::move(policy)) {
    if (!policy_.end_process) return;
    crash_handler_.emplace([this](std::string_view cause, CrashHandler::Thread thread) {
        // An OpenCL driver runs kernels on threads of its own.
        const bool runs_kernels =
            thread == CrashHandler::Thread::runs_users_code || engine_.device().kind() == Backend::opencl;
        if (runs_kernels && engine_.busy_ms() > 0)
            policy_.end_process(engine_.describe_fault(cause, compile::crash_site()));
    });
    if (policy_.time_limit_s > 0) thread_ = std::thread(&FaultWatch::watch_time, this);
}

FaultWatch::~FaultWatch() {
    {
        const std::lock_guard lock(mutex_);
        stopping_ = true;
    }
    stop_.notify_all();
    if (thread_.joinable()) thread_.join();
}

void FaultWatch::watch_time() {
    constexpr std::chrono::milliseconds tick(100);
    std::unique_lock lock(mutex_);
    // Time is counted in ticks that were slept, so that Ctrl+Z or a suspended laptop is not held against the kernel.
    double last_busy_ms = 0;
    double counted_ms = 0;
    while (!stop_.wait_for(lock, tick, [&] { return stopping_; })) {
        const double busy_ms = engine_.busy_ms();
        counted_ms = std::min(busy_ms, busy_ms > last_busy_ms ? counted_ms + tick.count() : busy_ms);
        last_busy_ms = busy_ms;
        if (counted_ms > 1000 * policy_.time_limit_s) {
            policy_.end_process(engine_.describe_fault(
                fmt::format("the time limit of {} s for one frame; --timeout sets it", policy_.time_limit_s)));
        }
    }
}

source::PluginSource::Lease watched_lease(source::PluginSource& plugin, const FaultPolicy& policy) {
    const FaultWatch watch(plugin.watched_engine(), policy);
    return plugin.lease();
}

}  // namespace easel::app
