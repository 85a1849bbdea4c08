#pragma once

#include "render.h"

namespace easel::app {

/// Which frames a render has, counted from the start of the run that it may continue.
struct RenderSpan {
    /// The state that it goes on from; empty for none.
    std::string state;
    std::int64_t origin = 0;  ///< `--frames` and `--sweep` count from here.
    std::int64_t first = 0;   ///< It is after `origin` if `--resume` has found a later state.
    int first_sample = 0;
    std::int64_t end = 1;
};

/// Throws UsageError for flags that cannot go with a state, and Error for a state that cannot be read.
[[nodiscard]] RenderSpan span_of(const Flags& flags, const RenderOptions& options);

}  // namespace easel::app
