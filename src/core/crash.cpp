#include "core/crash.h"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <memory>

namespace easel {
namespace {

// A signal handler can reach nothing but globals.
std::atomic<bool> stacks_wanted = false;
thread_local const char* stated_cause = nullptr;
thread_local bool prepared = false;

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

void provide_signal_stacks() { stacks_wanted = true; }

void prepare_thread_for_crash() {
    prepared = true;
    if (!stacks_wanted) return;
    thread_local const SignalStack stack;
}

bool is_prepared_for_crash() { return prepared; }

const char* stated_crash_cause() { return stated_cause; }

void crash(const char* cause) {
    stated_cause = cause;
    std::abort();
}

}  // namespace easel
