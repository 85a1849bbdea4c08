#pragma once

#include <chrono>
#include <functional>
#include <string_view>

namespace easel {

/// While it lives, a crash calls `report` from the signal handler, with the cause; on the main thread, only if that
/// is prepared. If `report` returns, the crash takes its course. There may be one at a time.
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

/// Marks this thread as one that runs users' code, and gives it a stack on which to report even a stack overflow.
void prepare_thread_for_crash();

/// Crashes on purpose, so that a debugger stops here and a CrashHandler gets `cause`.
[[noreturn]] void crash(const char* cause);

}  // namespace easel
