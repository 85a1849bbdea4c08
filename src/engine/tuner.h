#pragma once

#include "engine/engine.h"

namespace easel::engine {

/// What tuning found for one kernel.
struct Tuning {
    std::string kernel;
    std::string skipped;  ///< Why no other block was tried; empty if any was.
    plugin::Dim3 default_block{};
    plugin::Dim3 block{};
    double default_ms = 0;  ///< Its whole pass.
    double tuned_ms = 0;
    int tried = 0;
    int rejected = 0;  ///< For changing the output.

    [[nodiscard]] std::string text() const;
};

/// Times the legal blocks of each kernel, and keeps and remembers the fastest that leaves the output as it is. The
/// trials run on a copy of the plugin and its buffers, so the engine's state is untouched. Blocks, for a few seconds a
/// kernel at most beyond the first trial, and throws as Engine does.
[[nodiscard]] std::vector<Tuning> tune(Engine& engine, const FrameInput& input);

/// The same as lines for the user, and a last one that says what specializing gains.
[[nodiscard]] std::vector<std::string> tune_and_report(Engine& engine, const FrameInput& input);

}  // namespace easel::engine
