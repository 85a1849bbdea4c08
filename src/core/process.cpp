#include "core/process.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <thread>

#include "core/fail.h"
#include "core/files.h"
#include "core/pipe.h"
#include "core/text.h"

namespace easel {
namespace {

bool is_program(const std::string& path) { return access(path.c_str(), X_OK) == 0 && !fs::is_directory(path); }

std::vector<char*> pointers_to(const std::vector<std::string>& strings) {
    std::vector<char*> pointers;
    pointers.reserve(strings.size() + 1);
    for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
    return pointers;
}

std::vector<char*> environment_with(const std::vector<std::string>& changes) {
    std::vector<char*> entries = pointers_to(changes);
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view name(*entry, std::strcspn(*entry, "=") + 1);
        if (std::ranges::none_of(changes, [&](const std::string& change) { return change.starts_with(name); })) {
            entries.push_back(*entry);
        }
    }
    entries.push_back(nullptr);
    return entries;
}

void block_signals(std::initializer_list<int> signals) {
    sigset_t set;
    sigemptyset(&set);
    for (const int signal : signals) sigaddset(&set, signal);
    pthread_sigmask(SIG_BLOCK, &set, nullptr);
}

}  // namespace

int usable_cores() {
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
    return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

Pipe make_pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) fail("cannot make a pipe: {}", std::strerror(errno));
    widen_pipe(ends[1]);
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

void widen_pipe(int descriptor) { fcntl(descriptor, F_SETPIPE_SZ, 1 << 20); }

int write_all(int descriptor, std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        if (const ssize_t written = write(descriptor, bytes.data(), bytes.size()); written >= 0) {
            bytes = bytes.subspan(written);
        } else if (errno == EAGAIN) {
            pollfd writable{.fd = descriptor, .events = POLLOUT};
            poll(&writable, 1, -1);
        } else if (errno != EINTR) {
            return errno;
        }
    }
    return 0;
}

void survive_failed_writes() { block_signals({SIGPIPE, SIGXFSZ}); }

std::string find_program(const std::string& name) {
    if (contains(name, "/")) return is_program(name) ? name : "";
    const char* path = std::getenv("PATH");
    for (const std::string_view folder : split(path != nullptr ? path : "/usr/bin:/bin", ':')) {
        std::string candidate = fmt::format("{}/{}", folder, name);
        if (!folder.empty() && is_program(candidate)) return candidate;
    }
    return "";
}

Process::Process(const Command& command) {
    const std::string program = find_program(command.arguments.at(0));
    if (program.empty()) fail("cannot run {}: it is not installed, or not on PATH", command.arguments[0]);
    std::vector<char*> arguments = pointers_to(command.arguments);
    arguments.push_back(nullptr);
    const std::vector<char*> environment = environment_with(command.environment);
    // A file, unlike a pipe, never blocks a child that nobody is reading yet.
    output_ = memfd_create("output", MFD_CLOEXEC);
    if (output_ >= 0) fcntl(output_, F_SETFL, O_APPEND);
    id_ = output_ < 0 ? -1 : fork();
    if (id_ < 0) {
        const int cause = errno;
        close(output_);
        fail("cannot run {}: {}", program, std::strerror(cause));
    }
    if (id_ == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (command.ignores_interrupts) block_signals({SIGINT, SIGTERM, SIGHUP});
        dup2(command.input >= 0 ? command.input : open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        // If this process has no standard input, the descriptor may have been 0 already, and would be closed by exec.
        fcntl(STDIN_FILENO, F_SETFD, 0);
        dup2(command.output >= 0 ? command.output : output_, STDOUT_FILENO);
        dup2(output_, STDERR_FILENO);
        if (command.folder.empty() || chdir(command.folder.c_str()) == 0) {
            execve(program.c_str(), arguments.data(), environment.data());
        }
        _exit(127);
    }
}

Process::~Process() {
    if (id_ > 0) {
        kill(id_, SIGKILL);
        waitpid(id_, nullptr, 0);
    }
    close(output_);
}

std::string Process::output() const {
    std::string text;
    std::array<char, 16384> block{};
    for (ssize_t got = 0; (got = pread(output_, block.data(), block.size(), static_cast<off_t>(text.size()))) > 0;) {
        text.append(block.data(), static_cast<std::size_t>(got));
    }
    return text;
}

Outcome Process::wait() {
    if (id_ < 0) fail("this process has been waited for already");
    int status = 0;
    while (waitpid(id_, &status, 0) < 0 && errno == EINTR) continue;
    id_ = -1;
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), output()};
}

}  // namespace easel
