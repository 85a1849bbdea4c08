#pragma once

#include <fcntl.h>

#include <cstring>

#include "core/fail.h"
#include "core/pipe.h"

namespace easel::app {

/// Keeps standard output for raw frames: meanwhile, whatever kernels print goes to standard error.
class ReservedOutput {
public:
    ReservedOutput() : original_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3)) {
        if (original_.get() < 0) fail("cannot write to standard output: {}", std::strerror(errno));
        if (isatty(original_.get()) != 0)
            fail<UsageError>("-o -: standard output is a terminal; send the raw frames to a pipe or a file");
        redirect(STDERR_FILENO);
    }
    ReservedOutput(const ReservedOutput&) = delete;
    ReservedOutput& operator=(const ReservedOutput&) = delete;
    ~ReservedOutput() { redirect(original_.get()); }

    [[nodiscard]] int descriptor() const { return original_.get(); }

private:
    static void redirect(int descriptor) {
        std::fflush(stdout);
        dup2(descriptor, STDOUT_FILENO);
    }

    Descriptor original_;
};

}  // namespace easel::app
