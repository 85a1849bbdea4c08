#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "core/pipe.h"

namespace easel {

/// The path of an executable, searched on PATH unless `name` has a slash; empty if there is none.
[[nodiscard]] std::string find_program(const std::string& name);

/// The cores that this process may use: a scheduler may have given it only some of the machine's.
[[nodiscard]] int usable_cores();

struct Command {
    std::vector<std::string> arguments;    ///< Passed as they are: no shell is involved.
    std::vector<std::string> environment;  ///< NAME=VALUE entries that replace or add to this process's.
    std::string folder;                    ///< The working folder, when not this process's.
    int input = -1;                        ///< A descriptor for its standard input, which is otherwise empty.
    int output = -1;                       ///< One for its standard output, which is then no part of the Outcome.
    bool ignores_interrupts = false;       ///< Signals that ask the whole job to end, such as Ctrl-C, do not reach it.
};

struct Outcome {
    int exit_code = 0;   ///< 128 + the signal, if one ended it.
    std::string output;  ///< Standard output and standard error together.
};

/// A child process. It is killed if it outlives this object or this process. How the program treats SIGCHLD does not
/// matter to it.
class Process {
public:
    explicit Process(const Command& command);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    [[nodiscard]] bool has_ended() const;
    /// What it has printed so far.
    [[nodiscard]] std::string output() const;
    /// Blocks until it ends.
    Outcome wait();

private:
    int wait_for_exit_code();

    pid_t id_ = -1;
    Descriptor output_;
    Descriptor socket_;
};

inline Outcome run(const Command& command) { return Process(command).wait(); }

}  // namespace easel
