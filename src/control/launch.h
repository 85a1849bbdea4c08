#pragma once

#include "engine/engine.h"

namespace easel::control {

/// The flags that every command shares, as typed.
struct Options {
    std::string plugin = "wave";
    backend::Kind backend = backend::Kind::automatic;
    int device = 0;
    plugin::Overrides overrides;
    std::string preset;
    std::string save_preset;
    std::vector<std::string> sets;  ///< NAME=VALUE
    std::optional<double> time;
    double fps = 60;
    std::optional<std::int64_t> frames;
    std::optional<double> timeout_s;
};

/// A plugin, and the device that will run it.
struct Launch {
    engine::Request request;
    backend::Opened opened;
    std::unique_ptr<engine::Loader> loader;
    std::shared_ptr<const engine::Plugin> plugin;  ///< Null until it is compiled.
    engine::FrameInput input;                      ///< The first frame's.
    double start_time = 0;                         ///< Where a reset goes back to.
    plugin::Language language = plugin::Language::cuda;
    std::vector<std::string> warnings;
};

/// Finds the plugin and opens a device for code in `language`, or else the plugin's own, but compiles nothing.
[[nodiscard]] Launch open(const Options& options, plugin::Audience audience,
                          std::optional<plugin::Language> language = std::nullopt);

/// The same, then compiles it and applies `--preset` and `--set`. Throws Error, or UsageError for a bad flag.
[[nodiscard]] Launch prepare(const Options& options, plugin::Audience audience);

/// Warnings about the controls that were guessed and have not been set.
[[nodiscard]] std::vector<std::string> guessed_controls(const plugin::Plan& plan, const engine::ParamValues& values);

/// Prints the fallback, guesses and warnings of a launch on standard error.
void report(const Launch& launch, const std::vector<std::string>& warnings);

}  // namespace easel::control
