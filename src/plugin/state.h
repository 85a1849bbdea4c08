// What a plugin carries from one frame to the next. Pausing, resizing and replaying all go by this one analysis.
#pragma once

#include <set>

#include "plugin/plan.h"

namespace easel::plugin {

/// What running a pass touches.
struct Effects {
    std::set<int> reads;
    std::set<int> writes;
    /// It writes something that the next frame may read, so running it moves a simulation on. The screen counts only
    /// if it is taken as read-only somewhere, or no kernel that paints it could be redrawn.
    bool advances = false;
    /// It reads `sample`, so at sample 0 it starts afresh.
    bool restarts = false;
    /// It only draws the screen, which nothing else reads and each frame draws afresh. Leaving it out of a frame that
    /// nobody sees changes no value.
    bool only_draws = false;
    /// Equal for passes that would do the same, in this plan or another.
    std::string identity;
};

struct State {
    std::vector<Effects> passes;
    /// Why a frame may depend on the frames before it, as the end of a sentence; empty only if it cannot. A kernel may
    /// read, or leave unwritten, any element that it could write. Passes that run `once` still need frame 0.
    std::string why_carried;
    /// A new size would lose what it holds.
    bool keeps_resolution = false;
    /// No other pass follows one that only draws, so a frame can be drawn later, with the same result.
    bool draws_last = true;
};

/// `changing` are the parameters that differ from frame to frame, beside the triggers.
[[nodiscard]] State analyze_state(const Plan& plan, std::span<const Param* const> changing = {});

/// For Plan::why_unsavable.
[[nodiscard]] std::string why_unsavable(const Plan& plan, const Signatures& signatures);

}  // namespace easel::plugin
