#pragma once

#include "record/render.h"
#include "studio/studio.h"

namespace easel::app {

enum class Action : std::uint8_t { nothing, run, render, list, doctor };

struct CommandLine {
    Action action = Action::nothing;
    control::Options options;
    studio::StudioOptions studio;
    record::RenderOptions render;
};

/// Prints help or the version itself, and then asks for nothing. Throws UsageError.
[[nodiscard]] CommandLine parse_command_line(std::vector<std::string> arguments);

void run_window(const CommandLine& command);
void list_gallery();
/// False if no back end can run a kernel.
[[nodiscard]] bool doctor();

}  // namespace easel::app
