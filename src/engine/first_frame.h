#pragma once

#include "engine/engine.h"

namespace easel::engine {

/// The frame that has just been waited for, and what becomes of it.
struct CheckedFrame {
    const FrameInput& input;
    double elapsed_ms = 0;
    int resource = 0;      ///< The one that the user gets.
    bool is_shown = true;  ///< Otherwise they get its values, whatever their range.
    bool is_last = true;   ///< Otherwise it may well be blank, as `check_last_frame` is still to come.
};

/// Warnings about a frame that suggests that the launch or a format does not fit the kernels. If much of a target is
/// zero, or of a screen is clipped, it runs a Trial to be sure. Blocks, and throws only Fault.
[[nodiscard]] std::vector<std::string> check_first_frame(Engine& engine, const CheckedFrame& frame);

/// Only looks at the values, which a simulation may have driven to NaN since.
[[nodiscard]] std::vector<std::string> check_last_frame(Engine& engine, const CheckedFrame& frame);

}  // namespace easel::engine
