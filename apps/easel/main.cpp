#include <unistd.h>

#include "commands.h"

namespace easel::app {
namespace {

int dispatch(const CommandLine& command) {
    switch (command.action) {
        case Action::run: return run_window(command);
        case Action::render: record::render(command.options, command.render, exit_on_fault(command.options)); break;
        case Action::serve: return serve(command);
        case Action::bench: return run_bench(command);
        case Action::info: print_info(command.options, command.info_style); break;
        case Action::create: create_plugin(command.new_name, command.new_from); break;
        case Action::list: list_gallery(); break;
        case Action::doctor: return doctor() ? 0 : 1;
        case Action::nothing: break;
    }
    return 0;
}

}  // namespace

int exit_code_of(const std::function<int()>& action) {
    try {
        return action();
    } catch (const std::exception& error) {
        const bool no_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
        std::fprintf(stderr, "easel: %s\n", no_memory ? "out of host memory" : error.what());
        return dynamic_cast<const UsageError*>(&error) != nullptr ? 2 : 1;
    }
}

engine::FaultPolicy exit_on_fault(const control::Options& options) {
    const auto end_process = [](const std::string& message) {
        // A kernel's printf may hold the lock on stdout, and its last words are the useful ones.
        fflush_unlocked(stdout);
        dprintf(STDERR_FILENO, "easel: %s\n", message.c_str());
        _exit(1);
    };
    return {options.timeout_s.value_or(0), end_process};
}

}  // namespace easel::app

int main(int argc, char** argv) {
    using namespace easel::app;
    return exit_code_of([&] { return dispatch(parse_command_line({argv + 1, argv + argc})); });
}
