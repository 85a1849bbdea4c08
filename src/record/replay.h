#pragma once

#include <span>

#include "record/sweep.h"

namespace easel::record {

/// Why a frame may depend on the frames before it, as the end of a sentence; empty if it cannot. Passes that run
/// `once` still need frame 0. Unlike engine::Effects, it takes nothing on trust: a kernel may read, or leave
/// unwritten, any element that it could write.
[[nodiscard]] std::string why_replay(const plugin::Plan& plan, std::span<const Sweep> sweeps);

}  // namespace easel::record
