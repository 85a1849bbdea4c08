#include <unistd.h>

#include "commands.h"

namespace easel::app {

int exit_code_of(const std::function<int()>& action) {
    try {
        return action();
    } catch (const std::exception& error) {
        const bool no_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
        std::fprintf(stderr, "easel: %s\n", no_memory ? "out of host memory" : error.what());
        return dynamic_cast<const UsageError*>(&error) != nullptr ? 2 : 1;
    }
}

FaultPolicy exit_on_fault(const Flags& options) {
    const auto end_process = [](const std::string& message) {
        // A kernel's printf may hold the lock on stdout, and its last words are the useful ones.
        fflush_unlocked(stdout);
        dprintf(STDERR_FILENO, "easel: %s\n", message.c_str());
        _exit(1);
    };
    return {options.timeout_s.value_or(0), end_process};
}

}  // namespace easel::app
