#pragma once

#include "source/description.h"

namespace easel::source {

/// The preset format that this release writes and the newest it reads.
inline constexpr int preset_version = 1;

/// Every parameter but the triggers, with the view and the camera if the plugin uses them, as TOML.
[[nodiscard]] std::string preset_text(const Description& of, const engine::FrameInput& input);

[[nodiscard]] bool is_preset(std::string_view text);

/// Sets what the preset names, and puts the other controls back to their defaults. Returns a warning for each
/// parameter that the plugin no longer has, and for a picture that other code made. Throws Error, with `file` and the
/// line, and then changes nothing.
std::vector<std::string> apply_preset(std::string_view text, const std::string& file, const Description& of,
                                      engine::FrameInput& input);
/// The file may also be a picture that `easel render` saved.
std::vector<std::string> apply_preset(const std::filesystem::path& file, const Description& of,
                                      engine::FrameInput& input);

/// The names that it gives values; none if it cannot be read, which `apply_preset` reports.
[[nodiscard]] std::vector<std::string> params_of_preset(const std::filesystem::path& file);

/// The plugin that such a picture was made with, as a path or a gallery name; nothing for a preset that names none.
/// Throws Error if the file cannot be read, or the plugin is not found from here or from the picture's folder.
[[nodiscard]] std::optional<std::string> plugin_of_preset(const std::filesystem::path& file);

/// Throws Error for a file that cannot be written, or that exists and is not a preset.
void check_preset_place(const std::filesystem::path& file);
/// Checks the place first.
void save_preset(const std::filesystem::path& file, const Description& of, const engine::FrameInput& input);

/// Where the panel keeps the presets of the plugin of that name, under $XDG_CONFIG_HOME.
[[nodiscard]] std::filesystem::path preset_folder(const std::string& name);

}  // namespace easel::source
