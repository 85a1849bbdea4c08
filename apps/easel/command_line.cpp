#include <CLI/CLI.hpp>

#include <cmath>

#include "backend/absent_gpu.h"
#include "commands.h"
#include "core/files.h"
#include "core/option_names.h"
#include "core/text.h"
#include "source/preset.h"

namespace easel::app {
namespace {

template <class Enum, std::size_t Count>
void add_choice(CLI::App& command, const std::string& flag, Enum& out, const std::array<std::string_view, Count>& names,
                const std::string& help) {
    const std::vector<std::string> choices(names.begin(), names.end());
    const auto assign = [&out, choices](const std::string& name) {
        out = static_cast<Enum>(std::ranges::find(choices, name) - choices.begin());
    };
    command.add_option_function<std::string>(flag, assign, help)
        ->check(CLI::IsMember(choices))
        ->option_text(join(choices, "|"));
}

/// A flag that may be given many times, with one value each time.
void add_repeated(CLI::App& command, const std::string& flag, std::vector<std::string>& out, const std::string& form,
                  const std::string& help) {
    command.add_option_function<std::string>(
               flag, [&out](const std::string& value) { out.push_back(value); }, help)
        ->trigger_on_parse()
        ->option_text(form);
}

CLI::Validator between(double low, double high, bool whole) {
    const auto check = [=](const std::string& text) {
        const std::optional<double> number = parse_number(text);
        if (number && *number >= low && *number <= high &&
            (!whole || text.find_first_not_of("0123456789") == std::string::npos))
            return std::string();
        return fmt::format("\"{}\" must be a {}number from {} to {}", text, whole ? "whole " : "", low, high);
    };
    return {check, ""};
}

void add_figure_flags(CLI::App& command, SettingFlags& overrides) {
    command.add_flag("--log", overrides.log, "Give the range a logarithmic scale");
    command.add_option("--title", overrides.title, "The title of the panel and of figures")->option_text("TEXT");
    command.add_option("--label", overrides.label, "The colour bar's label")->option_text("TEXT");
    command.add_option("--axes", overrides.axes, "Where the picture's columns and rows begin and end")
        ->option_text("X0,X1,Y0,Y1");
    command.add_option("--x-label", overrides.x_label, "The x axis's label")->option_text("TEXT");
    command.add_option("--y-label", overrides.y_label, "The y axis's label")->option_text("TEXT");
    command.add_option("--contours", overrides.contours, "Draw about this many contours")->option_text("N");
    command.add_option("--arrows", overrides.arrows, "Draw a two-channel buffer as arrows")->option_text("BUFFER");
    add_repeated(command, "--measure", overrides.measures, "NAME=FORMULA",
                 "Follow a number over time, such as 'total=sum(heat)' or 'probe=heat[20, 10]'");
}

void add_state_flags(CLI::App& command, Flags& options) {
    // An unset variable in a job script must not make a run start over, or go unsaved.
    const auto not_empty = [](const std::string& text) { return text.empty() ? "it needs a file's name" : ""; };
    command.add_option("--state", options.state, "Go on from a saved state")->check(not_empty)->option_text("FILE");
    command
        .add_option("--save-state", options.save_state,
                    "Save the state as an .npz at the end, at Ctrl-C and at SIGTERM")
        ->check(not_empty)
        ->option_text("FILE");
    command
        .add_option_function<double>(
            "--save-state-every", [&](double seconds) { options.save_state_every_s = seconds; },
            "Save it this often meanwhile too")
        ->check(between(0.001, 1e9, false))
        ->needs("--save-state")
        ->option_text("SECONDS");
}

void add_shared_flags(CLI::App& command, Flags& options) {
    SettingFlags& overrides = options.overrides;
    add_choice(command, "--backend", options.backend, backend::kind_names,
               "What runs the kernels; auto takes CUDA, else the CPU");
    command.add_option("--device", options.device, "The device's number")
        ->check(between(0, 1023, true))
        ->option_text("N");
    command.add_option("--size", overrides.size, "The picture's resolution")->option_text("WxH");
    add_repeated(command, "--set", options.sets, "NAME=VALUE", "Set a parameter; write vectors as 1,2");
    add_repeated(command, "--input", overrides.inputs, "NAME=FILE",
                 "Give an input its image, matrix, volume or video. NAME.KEY=VALUE gives it a setting, such as format, "
                 "size, filter, wrap, coordinates, delimiter, skip_rows or skip_columns");
    command.add_option("--preset", options.preset, "Start from saved parameters, or those of a rendered picture")
        ->option_text("FILE");
    command.add_flag("--debug", overrides.debug,
                     "Build for gdb or compute-sanitizer; on the CPU, report a stray access with its line");
    command.add_flag("--specialize", overrides.specialize,
                     "Compile sizes and whole-number parameters in as constants; the last bits may differ");
    command.add_option("--kernel", overrides.kernel, "The kernel or pixel function to run")->option_text("NAME");
    add_repeated(command, "--init", overrides.inits, "NAME", "A host function to call once, to set up");
    add_repeated(command, "--call", overrides.calls, "NAME",
                 "A host function to call for each frame, in place of a kernel");
    add_repeated(command, "-l", overrides.libraries, "NAME", "Link a library, such as cufft");
    command
        .add_option("FILE", overrides.files, "More .cu, .cpp or .c files, or objects and libraries, to link with it")
        ->take_all()
        ->option_text("...");
    add_repeated(command, "--arg", overrides.args, "NAME=BINDING", "Bind an argument, as `args` does");
    command.add_option("--format", overrides.format, "The screen's format, such as rgba8 or r32f")->option_text("F");
    command.add_option("--range", overrides.range, "The values that are shown as black and white")
        ->option_text("LOW,HIGH|auto|symmetric");
    command.add_option("--colormap", overrides.colormap, "grey, viridis, magma, inferno, plasma, turbo or coolwarm")
        ->option_text("NAME");
    add_figure_flags(command, overrides);
    command.add_option("--block", overrides.block, "Threads per block")->option_text("XxY");
    command.add_option("--grid", overrides.grid, "Blocks per launch")->option_text("XxY");
    command.add_flag("--flip", overrides.flip, "Show row 0 at the bottom");
    add_repeated(command, "-I", overrides.include_folders, "DIR", "Add an include folder");
    add_repeated(command, "-D", overrides.defines, "MACRO[=VALUE]", "Define a macro");
    command
        .add_option_function<double>(
            "--time", [&](double time) { options.time = time; }, "The first frame's time in seconds (0)")
        ->check(between(-1e12, 1e12, false))
        ->option_text("T");
    command.add_option("--fps", options.fps, "Frames per second of plugin time (60)")
        ->check(between(0.001, 1e6, false))
        ->each([&](const std::string&) { options.fps_given = true; })
        ->option_text("F");
    command
        .add_option_function<std::int64_t>(
            "--frames", [&](std::int64_t frames) { options.frames = frames; },
            "Run this many frames, 1/F apart, and stop")
        ->check(between(1, 1e12, true))
        ->option_text("N");
}

void add_running_flags(CLI::App& command, Flags& options, const std::string& default_timeout) {
    add_shared_flags(command, options);
    command.add_flag("--tune", options.tune, "Time the legal block shapes first, and remember the fastest");
    command.add_option("--save-preset", options.save_preset, "Save the parameters, as they are at the end")
        ->option_text("FILE");
    command
        .add_option_function<double>(
            "--timeout", [&](double seconds) { options.timeout_s = seconds; },
            fmt::format("How long one frame may take; 0 is no limit ({})", default_timeout))
        ->check(between(0, 1e9, false))
        ->option_text("SECONDS");
}

void add_watching_flags(CLI::App& command, Flags& options) {
    add_running_flags(command, options, "10");
    add_state_flags(command, options);
    const auto take_rate = [&](const std::string& text) {
        options.rate =
            plugin::read_rate({.kind = plugin::Value::Kind::text, .text = text, .where = flag_named("--rate")});
    };
    command
        .add_option_function<std::string>(
            "--rate", take_rate,
            "How fast frames are computed: one for each picture, N a second, or as many as possible")
        ->option_text("display|N|max");
    command
        .add_option_function<std::int64_t>(
            "--until", [&](std::int64_t frames) { options.until = frames; }, "Pause after this many frames")
        ->check(between(1, 1e12, true))
        ->option_text("N");
}

CLI::App& add_command(CLI::App& app, const std::string& name, const std::string& help, Action action,
                      CommandLine& line) {
    CLI::App& command = *app.add_subcommand(name, help);
    command.callback([&line, action] { line.action = action; });
    return command;
}

int parse_architecture(const std::string& name) {
    try {
        return backend::parse_architecture(name);
    } catch (const Error& error) {
        fail<UsageError>("--arch: {}", error.what());
    }
}

std::string_view flag_pattern(Option option) {
    switch (option) {
        case Option::arg: return "--arg {}=NAME";
        case Option::backend: return "--backend {}";
        case Option::block: return "--block XxY";
        case Option::call: return "--call {}";
        case Option::format: return "--format {}";
        case Option::fps: return "--fps";
        case Option::include: return "-I";
        case Option::init: return "--init {}";
        case Option::input: return "--input {}=FILE";
        case Option::input_setting: return "--input {}";
        case Option::kernel: return "--kernel";
        case Option::library: return "-l {}";
        case Option::listen: return "--listen";
        case Option::param: return "--set {}=VALUE";
        case Option::port: return "--port";
        case Option::present: return "--present {}";
        case Option::preset: return "--preset";
        case Option::public_url: return "--public-url";
        case Option::range: return "--range auto, or the setting range = \"auto\"";
        case Option::size: return "--size {}";
        case Option::threads: break;
    }
    return "--threads";
}

constexpr const char* plugin_help = "A .cu, .cl or .toml file, a data file, or a name from `easel list`";

void add_address_flags(CLI::App& command, web::ServeOptions& options) {
    command.add_option("--listen", options.listen, "The address to listen on (127.0.0.1)")->option_text("ADDRESS");
    command.add_option("--port", options.port, "The port; 0 is any (the first free one from 8750)")
        ->check(between(0, 65535, true))
        ->option_text("N");
    const auto not_empty = [](const std::string& text) { return text.empty() ? "it needs an address" : ""; };
    command
        .add_option("--public-url", options.public_url, "The address at which a proxy offers the page, with its path")
        ->check(not_empty)
        ->option_text("URL");
}

void add_render(CLI::App& app, CommandLine& line) {
    CLI::App& render = add_command(app, "render", "Save pictures or a video, with no window", Action::render, line);
    RenderOptions& options = line.render;
    render.add_option("PLUGIN", line.options.plugin, plugin_help);
    add_repeated(render, "-o,--output", options.outputs, "OUT",
                 "A .png or .jpg; a .exr or .npy of the stored values; a sequence such as f_%04d.png; "
                 "a .mp4, .webm or .gif; a .csv of the measures; or - for raw RGBA. It may be given several times");
    add_repeated(render, "--save", options.saves, "BUFFER=OUT", "Save a buffer too, in any of those ways");
    render.add_option("--scale", options.scale, "Enlarge pictures and video, without smoothing")
        ->check(between(1, 16384, true))
        ->option_text("N");
    render.add_flag("--figure", options.figure, "Add the colour bar, axes, title and time to pictures and video");
    add_running_flags(render, line.options, "0");
    add_state_flags(render, line.options);
    render.get_option("--device")->each([&](const std::string&) { options.device_given = true; });
    render.add_option("--buffer", options.buffer, "Save this buffer in place of the screen")->option_text("NAME");
    render.add_option("--samples", options.samples, "Runs per frame, at one time (1)")
        ->check(between(1, 1e9, true))
        ->option_text("N");
    render.add_option("--every", options.every, "Save frames 0, K, 2K... of a sequence or video, numbered 0, 1, 2...")
        ->check(between(1, 1e12, true))
        ->option_text("K");
    add_repeated(render, "--sweep", line.options.sweeps, "NAME=FROM:TO",
                 "Move a parameter from the first frame to the last");
    render.add_flag("--independent", options.independent,
                    "Start every frame from a reset, so that shards need not replay the others");
    render.add_flag(
        "--resume", options.resume,
        "Go on from the file of --save-state if it exists, and skip the frames of a sequence that are saved");
    // An unset variable in a job script must not make every process render everything.
    const auto not_empty = [](const std::string& text) { return text.empty() ? "it must be I/N or auto" : ""; };
    render.add_option("--shard", options.shard, "Render one share of a sequence; auto asks Slurm or MPI")
        ->check(not_empty)
        ->option_text("I/N|auto");
    render.add_option("--threads", options.threads, "How many threads encode a sequence (one for each core)")
        ->check(between(1, 1024, true))
        ->option_text("N");
    CLI::Option* watch = render.add_flag("--watch", options.watch, "Serve a page that shows the render as it goes");
    add_address_flags(render, options.address);
    for (const char* flag : {"--listen", "--port", "--public-url"}) render.get_option(flag)->needs(watch);
}

void add_serve(CLI::App& app, CommandLine& line) {
    CLI::App& serve = add_command(app, "serve", "Show a plugin and its controls in a browser", Action::serve, line);
    serve.add_option("PLUGIN", line.options.plugin, plugin_help);
    add_watching_flags(serve, line.options);
    add_address_flags(serve, line.serve);
    serve.add_option("--quality", line.serve.quality, "The quality of moving pictures that are sent as JPEG (85)")
        ->check(between(1, 100, true))
        ->option_text("Q");
}

void add_bench(CLI::App& app, CommandLine& line) {
    CLI::App& bench = add_command(app, "bench", "Time a plugin's passes, or run the suite", Action::bench, line);
    CLI::Option* plugin = bench.add_option("PLUGIN", line.options.plugin, plugin_help);
    plugin->each([&](const std::string&) { line.plugin_given = true; });
    CLI::Option* suite =
        bench.add_flag("--suite", line.bench.suite, "Measure the framework against its baselines")->excludes(plugin);
    add_repeated(bench, "--only", line.bench.only, "GROUP", "Measure only this group of the suite");
    bench.get_option("--only")->needs(suite);
    bench.add_flag("--json", line.bench.json, "Print the figures as JSON");
    add_running_flags(bench, line.options, "0");
}

void add_commands(CLI::App& app, CommandLine& line) {
    CLI::App& run = add_command(app, "run", "Show a plugin in a window (the default)", Action::run, line);
    run.add_option("PLUGIN", line.options.plugin, plugin_help);
    add_watching_flags(run, line.options);
    add_choice(run, "--present", line.studio.present, present::path_names,
               "How pictures reach the window; auto takes the first that works");
    run.add_option("--screenshot", line.studio.screenshot, "Save the window as a PNG on leaving")->option_text("FILE");
    run.add_flag("!--no-vsync", line.studio.vsync, "Do not wait for the screen's refresh")->option_text(" ");

    add_render(app, line);
    add_serve(app, line);
    add_bench(app, line);

    CLI::App& info = add_command(
        app, "info", "Compile a plugin, and show its bindings, guesses, parameters and launches", Action::info, line);
    info.add_option("PLUGIN", line.options.plugin, plugin_help)->required();
    CLI::Option* json =
        info.add_flag_callback("--json", [&] { line.info_style = InfoStyle::json; }, "Print them as JSON");
    info.add_flag_callback(
            "--toml", [&] { line.info_style = InfoStyle::toml; }, "Print them as a settings file to edit")
        ->excludes(json);
    add_shared_flags(info, line.options);
    info.add_option_function<std::string>(
            "--arch", [&](const std::string& name) { line.options.architecture = parse_architecture(name); },
            "Compile for this NVIDIA GPU, such as sm_86; neither it nor a driver is needed")
        ->excludes("--device")
        ->option_text("sm_NN");

    CLI::App& create = add_command(app, "new", "Start a plugin from a template", Action::create, line);
    create.add_option("NAME", line.new_name, "The file to make; .cu is added if need be")->required();
    create
        .add_option("--from", line.new_from,
                    "pixel (the default), kernel, launcher, simulation, opencl, or a gallery name")
        ->option_text("TEMPLATE");

    add_command(app, "list", "List the gallery", Action::list, line);
    add_command(app, "doctor", "Show what works on this machine, why not, and the fix", Action::doctor, line);
}

/// Of several files, the plugin is the one with the settings, or else the first CUDA file. So `easel *.cpp *.cu` works.
void settle_files(Flags& options) {
    std::vector<std::string>& files = options.overrides.files;
    for (const std::string& file : files) {
        if (!contains(fs::path(file).filename().string(), "."))
            fail<UsageError>("\"{}\" is not a file to link; a flag starts with --, and a library is given with -l",
                             file);
    }
    if (files.empty()) return;
    if (source::is_state_file(files[0]))
        fail<UsageError>("{0} is a saved state; to go on from it, use --state {0}", files[0]);
    if (std::ranges::all_of(
            files, [&](const fs::path& file) { return file.extension() == fs::path(options.plugin).extension(); }) &&
        is_one_of(lowercase(fs::path(files[0]).extension().string()),
                  {".png", ".jpg", ".tif", ".tiff", ".exr", ".npy"}))
        fail<UsageError>("one data file is opened at a time; name numbered slices like slice_%03d{}",
                         fs::path(files[0]).extension().string());
    files.insert(files.begin(), options.plugin);
    const auto ends_with = [&](const char* extension) {
        return std::ranges::find_if(files,
                                    [&](const std::string& file) { return lowercase(file).ends_with(extension); });
    };
    auto plugin = ends_with(".toml");
    if (plugin == files.end() && !is_one_of(fs::path(files[0]).extension().string(), {"", ".cl", ".cuh"}))
        plugin = ends_with(".cu");
    if (plugin == files.end()) plugin = files.begin();
    options.plugin = *plugin;
    files.erase(plugin);
}

/// With no PLUGIN, a picture given to `--preset` names its own.
void settle_plugin(CLI::App& command, CommandLine& line) {
    const CLI::Option* plugin = command.get_option_no_throw("PLUGIN");
    if (plugin == nullptr || plugin->count() > 0 || line.action == Action::bench) return;
    const std::string& preset = line.options.preset;
    if (const auto named = preset.empty() ? std::nullopt : source::plugin_of_preset(preset)) {
        line.options.plugin = *named;
        fmt::print(stderr, "note: {} was made with {}; its size, time, inputs and other flags are not restored\n",
                   preset, *named);
    } else if (line.action == Action::render) {
        fail<UsageError>("PLUGIN is required; see `easel render --help`");
    }
}

}  // namespace

CommandLine parse_command_line(std::vector<std::string> arguments) {
    set_option_names(flag_pattern);
    CommandLine line{.words = arguments};
    CLI::App app("Kernel Easel shows CUDA and OpenCL kernels' pixels, with their arguments as controls.", "easel");
    app.option_defaults()->take_last();
    app.set_version_flag("--version", "easel " EASEL_VERSION);
    app.require_subcommand(1, 1);
    app.footer("`easel COMMAND --help` lists a command's flags.");
    add_commands(app, line);

    const auto is_first = [&](const CLI::App* command) { return command->get_name() == arguments[0]; };
    if (arguments.empty() || (app.get_subcommands(is_first).empty() && arguments[0] != "--help" &&
                              arguments[0] != "-h" && arguments[0] != "--version")) {
        // Two words before any flag cannot both be the plugin.
        if (arguments.size() > 1 && std::ranges::all_of(arguments[0], is_word_char) && !arguments[1].starts_with('-')) {
            std::vector<std::string> names;
            for (const CLI::App* known : app.get_subcommands(nullptr)) names.push_back(known->get_name());
            fail<UsageError>("\"{}\" is not a command; {}", arguments[0], suggest(arguments[0], names));
        }
        arguments.insert(arguments.begin(), "run");
    }
    const std::string command = arguments[0];
    try {
        std::ranges::reverse(arguments);
        app.parse(arguments);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return {};
    } catch (const CLI::ParseError& error) {
        if (command == "render" &&
            std::ranges::count(line.words, "--rate") + std::ranges::count(line.words, "--until") > 0)
            fail<UsageError>(
                "--rate and --until are for watching; a render runs at full speed, and takes --frames and --every");
        fail<UsageError>("{}; see `easel {} --help`", error.what(), command);
    }
    if (line.action == Action::render && line.render.outputs.empty() && line.render.saves.empty() &&
        line.options.save_state.empty())
        fail<UsageError>("--output is required, or --save or --save-state; see `easel render --help`");
    settle_files(line.options);
    settle_plugin(*app.get_subcommand(command), line);
    return line;
}

}  // namespace easel::app
