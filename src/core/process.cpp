#include "core/process.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <thread>

#include "core/embedded.h"
#include "core/fail.h"
#include "core/files.h"
#include "core/pipe.h"
#include "core/text.h"

namespace easel {

std::span<const EmbeddedFile> script_files();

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

void add_signals(sigset_t& set, std::initializer_list<int> signals) {
    for (const int signal : signals) sigaddset(&set, signal);
}

/// The signals that a child starts with blocked. Of this thread's, it keeps those that `survive_failed_writes` blocks.
sigset_t blocked_in_child(const Command& command) {
    sigset_t own;
    pthread_sigmask(SIG_BLOCK, nullptr, &own);
    sigset_t blocked;
    sigemptyset(&blocked);
    add_signals(blocked, {SIGPIPE, SIGXFSZ});
    sigandset(&blocked, &blocked, &own);
    if (command.ignores_interrupts) add_signals(blocked, {SIGINT, SIGTERM, SIGHUP});
    return blocked;
}

/// Starts run_child.sh with `descriptors` as its 0 to 3. Returns 0 or the cause of the failure.
int spawn(pid_t& id, const std::string& program, const Command& command, std::array<int, 4> descriptors) {
    std::vector<std::string> words{"sh", "-c", std::string(contents_of(script_files(), "src/core/run_child.sh")), "sh",
                                   fs::absolute(program)};
    words.insert(words.end(), command.arguments.begin() + 1, command.arguments.end());
    std::vector<char*> arguments = pointers_to(words);
    arguments.push_back(nullptr);
    const std::vector<char*> environment = environment_with(command.environment);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    // In a process that has closed its standard streams, one of these may lie where another has to go.
    std::array<Descriptor, 4> copies;
    for (int number = 0; number < std::ssize(copies); ++number) {
        copies[number] = Descriptor(fcntl(descriptors[number], F_DUPFD_CLOEXEC, copies.size()));
        posix_spawn_file_actions_adddup2(&actions, copies[number].get(), number);
    }
    if (!command.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, command.folder.c_str());

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    const sigset_t blocked = blocked_in_child(command);
    posix_spawnattr_setsigmask(&attributes, &blocked);
    // Compilers wait for children of their own.
    sigset_t restored;
    sigemptyset(&restored);
    sigaddset(&restored, SIGCHLD);
    posix_spawnattr_setsigdefault(&attributes, &restored);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    const bool has_all = std::ranges::count(copies, -1, &Descriptor::get) == 0;
    const int cause =
        has_all ? posix_spawn(&id, "/bin/sh", &actions, &attributes, arguments.data(), environment.data()) : EMFILE;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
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

void survive_failed_writes() {
    sigset_t set;
    sigemptyset(&set);
    add_signals(set, {SIGPIPE, SIGXFSZ});
    pthread_sigmask(SIG_BLOCK, &set, nullptr);
}

void leave_signals_to_other_threads() {
    sigset_t set;
    sigfillset(&set);
    // A thread raises these itself, and could not report a crash with them blocked.
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT}) sigdelset(&set, signal);
    pthread_sigmask(SIG_BLOCK, &set, nullptr);
}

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
    // A file, unlike a pipe, never blocks a child that nobody is reading yet.
    output_ = Descriptor(memfd_create("output", MFD_CLOEXEC));
    fcntl(output_.get(), F_SETFL, O_APPEND);
    const Descriptor nothing(open("/dev/null", O_RDONLY | O_CLOEXEC));
    std::array<int, 2> ends{-1, -1};
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
    socket_ = Descriptor(ends[0]);
    const Descriptor far_end(ends[1]);
    const int cause = spawn(id_, program, command,
                            {command.input >= 0 ? command.input : nothing.get(),
                             command.output >= 0 ? command.output : output_.get(), output_.get(), far_end.get()});
    if (cause != 0) fail("cannot run {}: {}", program, std::strerror(cause));
}

Process::~Process() {
    if (id_ < 0) return;
    shutdown(socket_.get(), SHUT_WR);
    std::ignore = wait_for_exit_code();
}

bool Process::has_ended() const {
    pollfd readable{.fd = socket_.get(), .events = POLLIN};
    return poll(&readable, 1, 0) > 0;
}

int Process::wait_for_exit_code() {
    // It fails where the program ignores SIGCHLD or has reaped the child, but not before the child has gone.
    while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) continue;
    id_ = -1;
    std::array<char, 16> text{};
    const ssize_t got = recv(socket_.get(), text.data(), text.size() - 1, MSG_DONTWAIT);
    return got > 0 ? static_cast<int>(std::strtol(text.data(), nullptr, 10)) : 128 + SIGKILL;
}

std::string Process::output() const {
    std::string text;
    std::array<char, 16384> block{};
    for (ssize_t got = 0;
         (got = pread(output_.get(), block.data(), block.size(), static_cast<off_t>(text.size()))) > 0;) {
        text.append(block.data(), static_cast<std::size_t>(got));
    }
    return text;
}

Outcome Process::wait() {
    if (id_ < 0) fail("this process has been waited for already");
    const int exit_code = wait_for_exit_code();
    return {exit_code, output()};
}

}  // namespace easel
