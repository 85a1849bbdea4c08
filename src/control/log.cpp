#include "control/log.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "core/fail.h"
#include "core/text.h"

namespace easel::control {
namespace {

constexpr std::size_t most_lines = 500;
constexpr std::size_t longest_line = 1000;

}  // namespace

Log::Log(std::function<void()> notify) : notify_(std::move(notify)) {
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
    thread_ = std::thread(&Log::relay, this);
}

Log::~Log() {
    // That closes the pipe's only writing end, which ends the thread.
    std::fflush(stdout);
    if (dup2(real_output_, STDOUT_FILENO) < 0) close(STDOUT_FILENO);
    thread_.join();
    close(captured_);
    close(real_output_);
}

void Log::relay() {
    // A reader that has gone away must not take the window with it.
    sigset_t signals;
    sigfillset(&signals);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    std::array<char, 16384> block{};
    for (ssize_t got = 0; (got = ::read(captured_, block.data(), block.size())) > 0;) {
        std::ignore = write(real_output_, block.data(), static_cast<std::size_t>(got));
        append({block.data(), static_cast<std::size_t>(got)}, false);
        notify_();
    }
}

void Log::append(std::string_view text, bool is_message) {
    const std::lock_guard lock(mutex_);
    const bool ends_line = is_message || text.ends_with('\n');
    if (text.ends_with('\n')) text.remove_suffix(1);
    for (const std::string_view part : split(text, '\n')) {
        if (!std::exchange(last_line_is_open_, false) || is_message) lines_.push_back({"", is_message});
        std::string& line = lines_.back().text;
        line.append(part.substr(0, longest_line - line.size()));
        if (lines_.size() > most_lines) lines_.pop_front();
    }
    last_line_is_open_ = !ends_line;
}

void Log::add_message(const std::string& text) {
    fmt::print(stderr, "{}\n", text);
    append(text, true);
}

void Log::clear() {
    const std::lock_guard lock(mutex_);
    lines_.clear();
    last_line_is_open_ = false;
}

void Log::read(const std::function<void(const std::deque<Line>&)>& visit) const {
    const std::lock_guard lock(mutex_);
    visit(lines_);
}

}  // namespace easel::control
