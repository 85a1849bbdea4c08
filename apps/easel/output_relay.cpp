#include "output_relay.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "core/fail.h"
#include "core/pipe.h"

namespace easel::app {

OutputRelay::OutputRelay() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) fail("cannot capture standard output: {}", std::strerror(errno));
    std::fflush(stdout);
    // On a stream that has been written to, newer glibc heeds the mode only if it comes with a new buffer.
    static std::array<char, BUFSIZ> buffer;
    std::setvbuf(stdout, buffer.data(), _IOLBF, buffer.size());
    captured_ = ends[0];
    real_output_ = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3);
    dup2(ends[1], STDOUT_FILENO);
    close(ends[1]);
    thread_ = std::thread(&OutputRelay::relay, this);
}

OutputRelay::~OutputRelay() {
    // That closes the pipe's only writing end, which ends the thread.
    std::fflush(stdout);
    if (dup2(real_output_, STDOUT_FILENO) < 0) close(STDOUT_FILENO);
    thread_.join();
    close(captured_);
    close(real_output_);
}

void OutputRelay::relay() {
    // A reader that has gone away must not take the window with it.
    leave_signals_to_other_threads();
    std::array<char, 16384> block{};
    for (ssize_t got = 0; (got = ::read(captured_, block.data(), block.size())) > 0;) {
        std::ignore = write(real_output_, block.data(), static_cast<std::size_t>(got));
        log_->add_output({block.data(), static_cast<std::size_t>(got)});
    }
}

}  // namespace easel::app
