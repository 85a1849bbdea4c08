#pragma once

#include "render.h"
#include "sweep.h"

namespace easel::app {

/// The notes that saved frames carry: a preset, and under `[render]` everything else that decides the pixels. They
/// hold nothing of the machine, the date, the shard or the output's name.
class Provenance {
public:
    /// Reads the plugin's files, and throws Error.
    Provenance(const Flags& options, const RenderOptions& render_options, const source::PluginSource& opened,
               std::span<const Sweep> sweeps);

    [[nodiscard]] std::string note_for(const engine::FrameInput& input, const std::string& buffer) const;

    /// Whether `file` is that frame, whole. Throws Error, saying how, if it was made in any other way.
    [[nodiscard]] bool is_finished(const std::filesystem::path& file, const engine::FrameInput& input,
                                   const std::string& buffer) const;

private:
    source::Description description_;
    std::string before_buffer_;
    std::string settings_;
};

}  // namespace easel::app
