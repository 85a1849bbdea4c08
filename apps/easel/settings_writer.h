#pragma once

#include "engine/engine.h"

namespace easel::app {

/// A settings file that spells out the adopted plugin's flags and guesses, and gives the same pixels. Its paths are
/// relative to `folder`, or absolute if that is empty.
[[nodiscard]] std::string settings_text(const engine::Engine& engine, const engine::FrameInput& input,
                                        const std::filesystem::path& folder);

/// A start on one, for code that cannot be bound yet: a pass for each function, commented out if there are several.
[[nodiscard]] std::string outline_text(const plugin::Settings& settings, const plugin::Signatures& signatures,
                                       const std::filesystem::path& folder);

}  // namespace easel::app
