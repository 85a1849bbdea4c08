#include "compile/abandon.h"

#include <thread>

namespace easel::compile {

void throw_if(const IsAbandoned& is_abandoned) {
    if (is_abandoned && is_abandoned()) throw Abandoned();
}

Outcome run_unless(const IsAbandoned& is_abandoned, Command command) {
    if (!is_abandoned) return run(command);
    throw_if(is_abandoned);
    command.environment.push_back("TMPDIR=" + command.folder);
    Process process(command);
    for (int turn = 1; !process.has_ended(); ++turn) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        if (turn % 8 == 0) throw_if(is_abandoned);
    }
    return process.wait();
}

const std::vector<std::string>& options_to_end_with_gcc() {
    using Strings = std::vector<std::string>;
    static const Strings options =
        !find_program("setpriv").empty() && run({{"setpriv", "--pdeathsig=KILL", "/bin/sh", "-c", ":"}}).exit_code == 0
            ? Strings{"-wrapper", "setpriv,--pdeathsig=KILL"}
            : Strings{};
    return options;
}

}  // namespace easel::compile
