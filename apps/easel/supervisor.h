#pragma once

#include <functional>

#include "fault_watch.h"
#include "recovery_state.h"

namespace easel::app {

/// Runs a front end in a child process, and again in a new one after each fault: after a bad address, CUDA is dead for
/// the rest of a process. Returns the last one's exit code. Call it before anything has started a thread or touched
/// CUDA or GL.
///
/// With `--debug` or `--frames` it runs in this process with no recovery, and a fault ends it: a debugger needs the one
/// process, and a run of so many frames must not wait for a save.
[[nodiscard]] int run_interactively(const Flags& options,
                                    const std::function<void(FaultPolicy, RecoveryState*)>& front_end);

/// From now on, SIGINT and SIGTERM ask this process to leave, and end it if it has not within a few seconds.
void catch_requests_to_leave();
[[nodiscard]] bool asked_to_leave();
/// A process that has been asked to leave is ended after five seconds. This lifts that limit, until the next signal.
void take_time_to_leave();

}  // namespace easel::app
