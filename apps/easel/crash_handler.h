#pragma once

#include <chrono>
#include <functional>
#include <string_view>

namespace easel::app {

/// While it lives, a crash calls `report` from the signal handler, with the cause; on the main thread, only if that
/// runs users' code. If `report` returns, the crash takes its course. There may be one at a time.
class CrashHandler {
public:
    using Report = std::function<void(std::string_view cause)>;

    explicit CrashHandler(Report report);
    CrashHandler(const CrashHandler&) = delete;
    CrashHandler& operator=(const CrashHandler&) = delete;
    ~CrashHandler();

private:
    Report report_;
};

/// A report that takes more than a few seconds is taken to be stuck, and the process ends. This gives it `time` more.
void prolong_crash_report(std::chrono::seconds time);

/// A crash on this thread is Easel's own, and is not reported.
void exempt_thread_from_crash_reports();

}  // namespace easel::app
