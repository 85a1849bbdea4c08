#pragma once

#include "render.h"
#include "studio/options.h"
#include "web/options.h"

namespace easel::app {

enum class Action : std::uint8_t { nothing, run, render, serve, bench, info, create, list, doctor };
enum class InfoStyle : std::uint8_t { text, json, toml };

struct BenchOptions {
    bool suite = false;
    bool json = false;
    /// The suite's groups to measure; all of them if empty.
    std::vector<std::string> only;
};

struct CommandLine {
    std::vector<std::string> words;  ///< As given.
    Action action = Action::nothing;
    Flags options;
    studio::StudioOptions studio;
    RenderOptions render;
    web::ServeOptions serve;
    BenchOptions bench;
    bool plugin_given = false;
    InfoStyle info_style = InfoStyle::text;
    std::string new_name;
    std::string new_from;
};

/// Prints help or the version itself, and then asks for nothing. Throws UsageError.
[[nodiscard]] CommandLine parse_command_line(std::vector<std::string> arguments);

/// What `action` returns; or 1 or 2, after printing what it threw.
[[nodiscard]] int exit_code_of(const std::function<int()>& action);
/// Prints the fault and exits with 1. There is no time limit unless `--timeout` gives one.
[[nodiscard]] FaultPolicy exit_on_fault(const Flags& options);

// These return the exit code.
[[nodiscard]] int run_window(const CommandLine& command);
[[nodiscard]] int serve(const CommandLine& command);
[[nodiscard]] int run_bench(const CommandLine& command);
void print_info(const Flags& options, InfoStyle style);
/// Copies a template or a gallery plugin; an empty `from` is the simplest template.
void create_plugin(const std::string& name, const std::string& from);
void list_gallery();
/// False if no back end can run a kernel.
[[nodiscard]] bool doctor();

}  // namespace easel::app
