// The flags that every command shares, as typed, and the plugin that they open. Nothing below apps/ sees them.
#pragma once

#include "source/plugin_source.h"

namespace easel::app {

/// The flags that stand in for settings. Empty ones change nothing.
struct SettingFlags {
    std::string size;
    std::string kernel;
    std::vector<std::string> inits;
    std::vector<std::string> calls;
    std::vector<std::string> files;  ///< To link with the plugin.
    std::vector<std::string> libraries;
    std::string format;
    std::string range;
    std::string colormap;
    std::string title;
    std::string label;
    std::string axes;
    std::string x_label;
    std::string y_label;
    std::string contours;
    std::string arrows;
    std::vector<std::string> measures;  ///< NAME=FORMULA
    std::string block;
    std::string grid;
    std::vector<std::string> args;    ///< NAME=BINDING
    std::vector<std::string> inputs;  ///< NAME=FILE or NAME.KEY=VALUE
    std::vector<std::string> include_folders;
    std::vector<std::string> defines;
    bool flip = false;
    bool log = false;
    bool debug = false;
    bool specialize = false;
    friend bool operator==(const SettingFlags&, const SettingFlags&) = default;
};

struct Flags {
    std::string plugin = "wave";
    Backend backend = Backend::automatic;
    int device = 0;
    std::optional<int> architecture;  ///< Of a GPU to compile for, in place of a device.
    SettingFlags overrides;
    std::string preset;
    std::string save_preset;
    std::string state;
    std::string save_state;
    std::optional<double> save_state_every_s;
    std::vector<std::string> sets;    ///< NAME=VALUE
    std::vector<std::string> sweeps;  ///< NAME=FROM:TO
    std::optional<double> time;
    double fps = 60;
    bool fps_given = false;
    std::optional<std::int64_t> frames;
    std::optional<plugin::Rate> rate;
    std::optional<std::int64_t> until;
    std::optional<double> timeout_s;
    bool tune = false;
    /// False once another plugin has been opened in place of the one that the flags were meant for.
    bool from_command_line = true;
};

// Reading them, in flag_values.cpp. These throw UsageError, naming the flag.
[[nodiscard]] plugin::Where flag_named(std::string flag);
[[nodiscard]] std::pair<std::string, std::string> split_assignment(const std::string& text, const std::string& flag);
/// Reads `1,2` or `1x2` as a list of numbers and expressions; any other text is one expression.
[[nodiscard]] plugin::Value flag_value(std::string_view text, const std::string& key, const std::string& flag);
[[nodiscard]] plugin::Overrides overrides_of(const SettingFlags& flags);
/// Those that change how the picture is labelled and scaled, each with its value, if it takes one.
[[nodiscard]] std::vector<std::pair<std::string, std::string>> figure_flags(const SettingFlags& flags);
/// Whether a value of `--input` gives a setting, and not a file.
[[nodiscard]] bool is_input_setting(std::string_view text);
void apply_set(const std::string& assignment, const plugin::Plan& plan, engine::FrameInput& input);
/// The `--set` values that would bring a plugin from its defaults to `input`.
[[nodiscard]] std::vector<std::string> changed_controls(const plugin::Plan& plan, const engine::FrameInput& input);

using SharedPlugin = std::shared_ptr<source::PluginSource>;

/// Finds the plugin and opens a device for code in `language`, or else the plugin's own, but compiles nothing.
[[nodiscard]] SharedPlugin open_plugin(const Flags& flags, plugin::ScreenStorage storage,
                                       std::optional<plugin::Language> language = std::nullopt);
/// The same, then compiles it and applies the controls of `--state`, `--preset` and `--set`. Throws Error, or
/// UsageError for a bad flag.
[[nodiscard]] SharedPlugin prepare(const Flags& flags, plugin::ScreenStorage storage);
/// The same, but after a mistake that a save could mend, they wait for the first version that loads.
[[nodiscard]] SharedPlugin prepare_or_wait(const Flags& flags, plugin::ScreenStorage storage);

/// The flags, with the frame rate and the starting time that go on from `--state`. Throws Error.
[[nodiscard]] Flags with_state_clock(Flags flags);

/// Prints the plugin's notes on standard error.
void report(const source::PluginSource& plugin);
/// Runs the launch tuner if `--tune` was given, and prints what it found there too.
void tune_if_asked(const Flags& flags, engine::Engine& engine, const engine::FrameInput& input);
void save_preset_if_asked(const Flags& flags, const plugin::Plan& plan, const engine::FrameInput& input);

/// The plugin's language; or, if its settings cannot be read, what its name suggests.
[[nodiscard]] plugin::Language language_guess(const std::filesystem::path& file);
/// The flags, with a back end and device that were chosen for another language left to be chosen again.
[[nodiscard]] Flags for_language(Flags flags, plugin::Language language);
/// The flags that carry over from one plugin to another, with `plugin` and its `inputs`.
[[nodiscard]] Flags flags_for(const Flags& earlier, const std::string& plugin, const std::vector<std::string>& inputs);

}  // namespace easel::app
