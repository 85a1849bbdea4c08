#pragma once

#include <set>

#include "plugin/plan.h"

namespace easel::engine {

/// What running a pass touches.
struct Effects {
    std::set<int> reads;
    std::set<int> writes;
    /// It may build on what the last frame left, so running it moves a simulation on.
    bool advances = false;
    /// It reads `sample`, so at sample 0 it starts afresh.
    bool restarts = false;
    /// Equal for passes that would do the same, in this plan or another.
    std::string identity;
};

/// One for each pass.
[[nodiscard]] std::vector<Effects> effects_of(const plugin::Plan& plan);

}  // namespace easel::engine
