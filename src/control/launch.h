#pragma once

#include "engine/engine.h"

namespace easel::control {

/// The flags that every command shares, as typed.
struct Options {
    std::string plugin = "wave";
    backend::Kind backend = backend::Kind::automatic;
    int device = 0;
    std::optional<int> architecture;  ///< Of a GPU to compile for, in place of a device.
    plugin::Overrides overrides;
    std::string preset;
    std::string save_preset;
    std::vector<std::string> sets;  ///< NAME=VALUE
    std::optional<double> time;
    double fps = 60;
    std::optional<std::int64_t> frames;
    std::optional<double> timeout_s;
    bool tune = false;
    /// False once another plugin has been opened in place of the one that the flags were meant for.
    bool from_command_line = true;
};

/// What is left to do when a plugin does not load at the start.
struct Unfinished {
    std::string error;
    /// For the first version that does load.
    std::string preset;
    std::vector<std::string> sets;

    /// Returns warnings, among them one for each flag that does not fit.
    [[nodiscard]] std::vector<std::string> apply(const plugin::Plan& plan, engine::FrameInput& input) const;
};

/// A plugin, and the device that will run it.
struct Launch {
    engine::Request request;
    backend::Opened opened;
    std::unique_ptr<engine::Loader> loader;
    std::shared_ptr<const engine::CompiledPlugin> plugin;  ///< Null until it is compiled.
    engine::FrameInput input;                              ///< The first frame's.
    double start_time = 0;                                 ///< Where a reset goes back to.
    plugin::Language language = plugin::Language::cuda;
    bool tune = false;
    std::optional<Unfinished> unfinished;
    std::vector<std::string> warnings;
};

/// Finds the plugin and opens a device for code in `language`, or else the plugin's own, but compiles nothing.
[[nodiscard]] Launch open(const Options& options, plugin::ScreenStorage storage,
                          std::optional<plugin::Language> language = std::nullopt);

/// The same, then compiles it and applies `--preset` and `--set`. Throws Error, or UsageError for a bad flag.
[[nodiscard]] Launch prepare(const Options& options, plugin::ScreenStorage storage);

/// The same, but a mistake that a save could mend leaves the launch unfinished.
[[nodiscard]] Launch prepare_or_wait(const Options& options, plugin::ScreenStorage storage);

/// Warnings about the controls that were guessed and have not been set.
[[nodiscard]] std::vector<std::string> guessed_controls(const plugin::Plan& plan, const engine::ParamValues& values);

/// The `--set` values that would bring a plugin from its defaults to `input`.
[[nodiscard]] std::vector<std::string> changed_controls(const plugin::Plan& plan, const engine::FrameInput& input);

/// Lines for the user: the fallback, the guesses, and the warnings, with the engine's `warnings` last.
[[nodiscard]] std::vector<std::string> notes_on(const Launch& launch, const plugin::Plan& plan,
                                                const engine::ParamValues& values,
                                                const std::vector<std::string>& warnings);
/// Prints those of a compiled launch on standard error.
void report(const Launch& launch, const std::vector<std::string>& warnings);

/// Runs the launch tuner if the launch asks for it, and prints what it found there too.
void tune_if_asked(const Launch& launch, engine::Engine& engine);

/// The plugin's language; or, if its settings cannot be read, what its name suggests.
[[nodiscard]] plugin::Language language_guess(const std::filesystem::path& file);
/// The options, with a back end and device that were chosen for another language left to be chosen again.
[[nodiscard]] Options for_language(Options options, plugin::Language language);

}  // namespace easel::control
