#pragma once

#include "engine/engine.h"

namespace easel::engine {

/// A plugin run from its start, with buffers and variables of its own, to learn what its kernels do. Calls throw as the
/// engine's do, which includes an Error if there is no memory for the copy.
class Trial {
public:
    /// It has the original's size and bindings. `version` is the original's plugin, or another build of it.
    Trial(Engine& original, std::shared_ptr<const CompiledPlugin> version, FrameInput input);

    /// It starts with the general build. Blocks.
    void specialize(bool wanted);
    /// Blocks.
    void run(Run what);
    [[nodiscard]] Engine& engine() { return copy_; }

private:
    Engine& original_;
    Engine copy_;
    FrameInput input_;
};

/// Whether a trial would show in what the plugin prints.
[[nodiscard]] bool prints(const plugin::Plan& plan);

/// A kernel's pointer to the screen does not tell whether it paints afresh or adds to what is there. Call this before a
/// redraw: it finds out, so that the redraw leaves out one that adds. Returns false if it could not yet tell. Blocks,
/// and throws only Fault.
bool settle_redraws(Engine& engine, const FrameInput& input);

}  // namespace easel::engine
