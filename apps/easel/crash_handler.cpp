#include "crash_handler.h"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>

#include "core/crash.h"

namespace easel::app {
namespace {

constexpr std::array fatal_signals{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
constexpr unsigned report_seconds = 5;

// A signal handler can reach nothing but globals.
std::atomic<const CrashHandler::Report*> current_report = nullptr;
std::atomic_flag reporting;
thread_local bool is_exempt = false;

std::string_view cause_of(int signal) {
    if (stated_crash_cause() != nullptr) return stated_crash_cause();
    if (signal == SIGABRT) return "a failed assert";
    if (signal == SIGFPE) return "an integer division by zero";
    return signal == SIGILL || signal == SIGTRAP ? "a trap, or an index outside an array" : "a bad address";
}

void handle(int signal) {
    const CrashHandler::Report* report = current_report;
    // An OpenCL driver runs kernels on threads of its own.
    if (report != nullptr && (is_prepared_for_crash() || (gettid() != getpid() && !is_exempt))) {
        // Every worker usually hits the same bug at once; the first one speaks.
        while (reporting.test_and_set()) pause();
        // The crashed thread may hold a lock that the report needs.
        alarm(report_seconds);
        (*report)(cause_of(signal));
    }
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

}  // namespace

CrashHandler::CrashHandler(Report report) : report_(std::move(report)) {
    provide_signal_stacks();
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

void exempt_thread_from_crash_reports() { is_exempt = true; }

}  // namespace easel::app
