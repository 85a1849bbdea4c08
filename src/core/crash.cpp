#include "core/crash.h"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <memory>

namespace easel {
namespace {

constexpr std::array fatal_signals{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
constexpr unsigned report_seconds = 5;

// A signal handler can reach nothing but globals.
std::atomic<const CrashHandler::Report*> current_report = nullptr;
std::atomic_flag reporting;
thread_local const char* stated_cause = nullptr;
thread_local bool prepared = false;

std::string_view cause_of(int signal) {
    if (stated_cause != nullptr) return stated_cause;
    if (signal == SIGABRT) return "a failed assert";
    if (signal == SIGFPE) return "an integer division by zero";
    return signal == SIGILL || signal == SIGTRAP ? "a trap, or an index outside an array" : "a bad address";
}

void handle(int signal) {
    const CrashHandler::Report* report = current_report;
    // An OpenCL driver runs kernels on threads of its own.
    if (report != nullptr && (prepared || gettid() != getpid())) {
        // Every worker usually hits the same bug at once; the first one speaks.
        while (reporting.test_and_set()) pause();
        // The crashed thread may hold a lock that the report needs.
        alarm(report_seconds);
        (*report)(cause_of(signal));
    }
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

class SignalStack {
public:
    SignalStack() {
        const stack_t stack{.ss_sp = memory_->data(), .ss_size = memory_->size()};
        sigaltstack(&stack, nullptr);
    }
    SignalStack(const SignalStack&) = delete;
    SignalStack& operator=(const SignalStack&) = delete;
    ~SignalStack() {
        const stack_t none{.ss_flags = SS_DISABLE};
        sigaltstack(&none, nullptr);
    }

private:
    using Memory = std::array<char, std::size_t{1} << 20U>;
    std::unique_ptr<Memory> memory_ = std::make_unique_for_overwrite<Memory>();
};

}  // namespace

CrashHandler::CrashHandler(Report report) : report_(std::move(report)) {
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

void prepare_thread_for_crash() {
    thread_local const SignalStack stack;
    prepared = true;
}

void crash(const char* cause) {
    stated_cause = cause;
    std::abort();
}

}  // namespace easel
