#include "crash_handler.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>

#include "core/crash.h"

namespace easel::app {
namespace {

constexpr std::array fatal_signals{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
constexpr unsigned report_seconds = 5;

// A signal handler can reach nothing but globals.
std::atomic<const CrashHandler::Report*> current_report = nullptr;
std::atomic_flag reporting;

std::string_view cause_of(int signal) {
    if (stated_crash_cause() != nullptr) return stated_crash_cause();
    if (signal == SIGABRT) return "a failed assert, or a call to abort";
    if (signal == SIGFPE) return "an integer division by zero";
    return signal == SIGILL || signal == SIGTRAP ? "a trap, or an index outside an array" : "a bad address";
}

/// Whether the crash came from a call that this program made. A library's own threads have none on their stacks.
[[gnu::noinline]] bool was_called_by_easel() {
    std::array<void*, 256> frames{};
    const int count = backtrace(frames.data(), frames.size());
    const auto file_of = [](const void* address) {
        Dl_info info{};
        return dladdr(address, &info) != 0 ? info.dli_fbase : nullptr;
    };
    // The first two are this function and the handler.
    return std::any_of(frames.begin() + std::min(count, 2), frames.begin() + count,
                       [&](const void* frame) { return file_of(frame) == file_of(frames[0]); });
}

void handle(int signal) {
    using Thread = CrashHandler::Thread;
    const CrashHandler::Report* report = current_report;
    if (report != nullptr && (is_prepared_for_crash() || !was_called_by_easel())) {
        // Every worker usually hits the same bug at once; the first one speaks.
        while (reporting.test_and_set()) pause();
        // The crashed thread may hold a lock that the report needs.
        alarm(report_seconds);
        (*report)(cause_of(signal), is_prepared_for_crash() ? Thread::runs_users_code : Thread::belongs_to_a_library);
    }
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

/// Easel itself never calls `exit` while there is a handler.
void handle_exit() {
    const CrashHandler::Report* report = current_report;
    if (report != nullptr && is_prepared_for_crash())
        (*report)("a call to exit", CrashHandler::Thread::runs_users_code);
}

}  // namespace

CrashHandler::CrashHandler(Report report) : report_(std::move(report)) {
    provide_signal_stacks();
    [[maybe_unused]] static const int registered = std::atexit(handle_exit);
    current_report = &report_;
    struct sigaction action{};
    action.sa_handler = handle;
    action.sa_flags = SA_ONSTACK;
    for (const int signal : fatal_signals) sigaction(signal, &action, nullptr);
}

CrashHandler::~CrashHandler() { current_report = nullptr; }

void prolong_crash_report(std::chrono::seconds time) {
    if (reporting.test()) alarm(report_seconds + static_cast<unsigned>(time.count()));
}

}  // namespace easel::app
