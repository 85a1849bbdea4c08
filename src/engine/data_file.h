#pragma once

// A data file in place of a plugin is the input `data` of the plugin in assets/viewers that suits it.

#include "engine/input.h"
#include "plugin/overrides.h"

namespace easel::engine {

inline constexpr const char* data_input_name = "data";

/// Whether a file that was given as a plugin is not named as code or settings are.
[[nodiscard]] bool is_data_file(const std::filesystem::path& file);

/// The input that reads `file`, or the one that the overrides put in its place. Reads no data. Throws Error.
[[nodiscard]] plugin::ResourceSettings data_input(const std::filesystem::path& file,
                                                  const plugin::Overrides& overrides);

struct OpenedData {
    plugin::Settings settings;  ///< With the overrides laid over them.
    InputContents contents;     ///< Of the input `data`.
    std::string guess;
};

/// Reads the file, and chooses a plugin for it. Blocks, and throws Error.
[[nodiscard]] OpenedData open_data_file(const std::filesystem::path& file, const plugin::Overrides& overrides);

}  // namespace easel::engine
