#pragma once

#include "plugin/plan.h"
#include "plugin/state.h"

namespace easel::plugin {

/// Adds the guesses and warnings about what will run, but may not be what the code's author meant.
void report_doubts(Plan& plan, const Signatures& signatures);

/// Warnings about arrays that a pass seems to index by its target's extent, though they have another. `slots` holds
/// the extents.
[[nodiscard]] std::vector<std::string> doubt_extents(const Plan& plan, std::span<const double> slots);

/// The buffers that are read, and that neither a file nor a pass can fill.
[[nodiscard]] std::vector<int> unwritten_buffers(const Plan& plan, const State& state);
[[nodiscard]] std::string unfilled_text(const ResourceSettings& buffer);

/// How this program's users give an input or a buffer a setting.
[[nodiscard]] std::string setting_text(const ResourceSettings& resource, std::string_view key, std::string_view value);

}  // namespace easel::plugin
