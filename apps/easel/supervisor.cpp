#include "supervisor.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "commands.h"
#include "core/files.h"

namespace easel::app {
namespace {

constexpr int restart_code = 75;
constexpr double default_timeout_s = 10;

// A signal handler can reach nothing but globals.
std::atomic<pid_t> child = 0;
std::atomic<bool> leave_requested = false;

void on_request_to_leave(int /*signal*/) {
    leave_requested = true;
    if (child > 0) {
        kill(child, SIGTERM);
    } else {
        alarm(5);
    }
}

/// Ends the child at once. Safe on any thread.
[[noreturn]] void restart_after_fault(RecoveryState& recovery, const std::string& message) {
    recovery.set_fault(message);
    _exit(restart_code);
}

/// Runs `body` in a child process, and again in a new one each time that it calls restart_after_fault.
int supervise(const std::function<int(RecoveryState&)>& body) {
    void* const memory =
        mmap(nullptr, sizeof(RecoveryState), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) fail("cannot map shared memory: {}", std::strerror(errno));
    // A child leaves by `exit`, so only this process removes it.
    const TemporaryFolder folder;
    auto& recovery = *new (memory) RecoveryState(folder.path());
    const pid_t supervisor = getpid();
    while (true) {
        std::fflush(nullptr);
        const pid_t started = fork();
        if (started < 0) fail("cannot start a process: {}", std::strerror(errno));
        if (started == 0) {
            child = 0;
            prctl(PR_SET_PDEATHSIG, SIGKILL);
            std::exit(getppid() == supervisor ? body(recovery) : 1);
        }
        child = started;
        catch_requests_to_leave();
        int status = 0;
        while (waitpid(started, &status, 0) < 0 && errno == EINTR) continue;
        child = 0;
        if (WIFSIGNALED(status) && leave_requested) return 128 + SIGTERM;
        if (WIFSIGNALED(status)) fail("the plugin's process was ended by a signal: {}", strsignal(WTERMSIG(status)));
        if (WEXITSTATUS(status) != restart_code) return WEXITSTATUS(status);
        fmt::print(stderr, "{}\n", recovery.fault());
        if (leave_requested || !recovery.has_state()) return 1;
    }
}

}  // namespace

void catch_requests_to_leave() {
    std::signal(SIGINT, on_request_to_leave);
    std::signal(SIGTERM, on_request_to_leave);
    // What nohup has ignored stays ignored.
    if (std::signal(SIGHUP, on_request_to_leave) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
}

void take_time_to_leave() { alarm(0); }

bool asked_to_leave() { return leave_requested; }

int run_interactively(const Flags& options, const std::function<void(FaultPolicy, RecoveryState*)>& front_end) {
    if (options.overrides.debug || options.frames) {
        front_end(exit_on_fault(options), nullptr);
        return 0;
    }
    return supervise([&](RecoveryState& recovery) {
        const auto restart = [&](const std::string& message) { restart_after_fault(recovery, message); };
        return exit_code_of([&] {
            front_end({options.timeout_s.value_or(default_timeout_s), restart}, &recovery);
            return 0;
        });
    });
}

}  // namespace easel::app
