#pragma once

#include "engine/engine.h"

namespace easel::control {

/// The flags that every command shares, as typed.
struct Options {
    std::string plugin = "wave";
    backend::Kind backend = backend::Kind::automatic;
    int device = 0;
    plugin::Overrides overrides;
    std::vector<std::string> sets;  ///< NAME=VALUE
    std::optional<double> time;
    double fps = 60;
    std::optional<std::int64_t> frames;
};

/// A plugin, compiled for the device that will run it.
struct Launch {
    engine::Request request;
    backend::Opened opened;
    std::shared_ptr<const engine::Plugin> plugin;
    engine::FrameInput input;  ///< The first frame's.
};

/// Finds the plugin, opens its device, compiles it and applies `--set`. Throws Error, or UsageError for a bad flag.
[[nodiscard]] Launch prepare(const Options& options, plugin::Audience audience);

/// Warnings about the controls that were guessed and have not been set.
[[nodiscard]] std::vector<std::string> guessed_controls(const plugin::Plan& plan, const engine::ParamValues& values);

/// Prints the fallback, guesses and warnings of a launch on standard error.
void report(const Launch& launch, const std::vector<std::string>& warnings);

}  // namespace easel::control
