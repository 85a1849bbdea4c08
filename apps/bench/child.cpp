#include "child.h"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

#include "core/fail.h"
#include "core/stopwatch.h"

namespace easel::bench {
namespace {

[[noreturn]] void run_copy(const std::function<void(const Child::Send&)>& work, int pipe) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    try {
        work([pipe](const std::string& message) { dprintf(pipe, "%s%c", message.c_str(), '\0'); });
    } catch (const std::exception& error) {
        dprintf(STDERR_FILENO, "easel: %s\n", error.what());
        _exit(1);
    }
    _exit(0);
}

}  // namespace

Child::Child(const std::function<void(const Send&)>& work) {
    Pipe pipe = make_pipe();
    std::fflush(nullptr);
    id_ = fork();
    if (id_ < 0) fail("cannot start a process: {}", std::strerror(errno));
    if (id_ == 0) run_copy(work, pipe.writing.get());
    pipe_ = std::move(pipe.reading);
}

Child::~Child() {
    if (id_ > 0) {
        kill(id_, SIGKILL);
        waitpid(id_, nullptr, 0);
    }
}

std::optional<std::string> Child::receive(double patience_ms) {
    const Stopwatch clock;
    while (received_.find('\0') == std::string::npos) {
        const double left_ms = patience_ms - clock.elapsed_ms();
        if (closed_ || left_ms <= 0) return std::nullopt;
        pollfd readable{pipe_.get(), POLLIN, 0};
        if (poll(&readable, 1, static_cast<int>(std::min(left_ms, 1000.0)) + 1) <= 0) continue;
        std::array<char, 4096> block{};
        const ssize_t got = read(pipe_.get(), block.data(), block.size());
        closed_ = got == 0;
        if (got > 0) received_.append(block.data(), static_cast<std::size_t>(got));
    }
    std::string message = received_.substr(0, received_.find('\0'));
    received_.erase(0, message.size() + 1);
    return message;
}

std::optional<std::string> Child::ending() {
    if (!closed_ || id_ < 0) return std::nullopt;
    int status = 0;
    waitpid(std::exchange(id_, -1), &status, 0);
    if (WIFSIGNALED(status)) return fmt::format("was killed by a signal ({})", strsignal(WTERMSIG(status)));
    return fmt::format("exited with {}", WEXITSTATUS(status));
}

}  // namespace easel::bench
