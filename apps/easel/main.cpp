#include "commands.h"
#include "source/preset.h"

#include <csignal>

namespace easel::app {
namespace {

int dispatch(const CommandLine& command) {
    if (!command.options.save_preset.empty()) source::check_preset_place(command.options.save_preset);
    if (!command.options.save_state.empty()) source::check_state_place(command.options.save_state);
    switch (command.action) {
        case Action::run: return run_window(command);
        case Action::render: render(command.options, command.render, exit_on_fault(command.options)); break;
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

}  // namespace easel::app

int main(int argc, char** argv) {
    using namespace easel::app;
    // A parent that ignores it hands that on, and drivers that wait for a child cannot.
    std::signal(SIGCHLD, SIG_DFL);
    return exit_code_of([&] { return dispatch(parse_command_line({argv + 1, argv + argc})); });
}
