// What the threads that run users' code leave for a crash handler. Only a program installs one, never the library.
#pragma once

namespace easel {

/// For a program that handles crashes: from now on, those threads get a stack on which to report even an overflow.
void provide_signal_stacks();

/// Marks this thread as one that runs users' code.
void prepare_thread_for_crash();
[[nodiscard]] bool is_prepared_for_crash();

/// Crashes on purpose, so that a debugger stops here.
[[noreturn]] void crash(const char* cause);
/// What this thread gave to `crash`; null if it has not called it.
[[nodiscard]] const char* stated_crash_cause();

}  // namespace easel
