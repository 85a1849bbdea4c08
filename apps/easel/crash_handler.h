#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string_view>

namespace easel::app {

/// While it lives, a crash calls `report` from the signal handler, with the cause, unless it is on one of Easel's
/// threads that runs no user's code. If `report` returns, the crash takes its course. There may be one at a time.
class CrashHandler {
public:
    enum class Thread : std::uint8_t { runs_users_code, belongs_to_a_library };
    using Report = std::function<void(std::string_view cause, Thread thread)>;

    explicit CrashHandler(Report report);
    CrashHandler(const CrashHandler&) = delete;
    CrashHandler& operator=(const CrashHandler&) = delete;
    ~CrashHandler();

private:
    Report report_;
};

/// A report that takes more than a few seconds is taken to be stuck, and the process ends. This gives it `time` more.
void prolong_crash_report(std::chrono::seconds time);

}  // namespace easel::app
