#pragma once

#include "record/render.h"
#include "record/sweep.h"

namespace easel::record {

/// The notes that saved frames carry: a preset, and under `[render]` everything else that decides the pixels. They
/// hold nothing of the machine, the date, the shard or the output's name.
class Provenance {
public:
    /// The plugin must outlive it. Reads its files, and throws Error.
    Provenance(const control::Options& options, const RenderOptions& render_options, const control::Launch& launch,
               std::span<const Sweep> sweeps);

    [[nodiscard]] std::string note_for(const engine::FrameInput& input) const;

    /// Whether `file` is that frame, whole. Throws Error, saying how, if it was made in any other way.
    [[nodiscard]] bool is_finished(const std::filesystem::path& file, const engine::FrameInput& input) const;

private:
    const plugin::Plan& plan_;
    std::string settings_;
};

}  // namespace easel::record
