#include "commands.h"

namespace {

int dispatch(const easel::app::CommandLine& command) {
    using easel::app::Action;
    switch (command.action) {
        case Action::run: easel::app::run_window(command); break;
        case Action::render: easel::record::render(command.options, command.render); break;
        case Action::list: easel::app::list_gallery(); break;
        case Action::doctor: return easel::app::doctor() ? 0 : 1;
        case Action::nothing: break;
    }
    return 0;
}

}  // namespace

int main(int argc, char** argv) {
    try {
        return dispatch(easel::app::parse_command_line({argv + 1, argv + argc}));
    } catch (const std::exception& error) {
        const bool no_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
        std::fprintf(stderr, "easel: %s\n", no_memory ? "out of host memory" : error.what());
        return dynamic_cast<const easel::UsageError*>(&error) != nullptr ? 2 : 1;
    }
}
