#pragma once

#include "control/launch.h"
#include "engine/fault_watch.h"

namespace easel::record {

struct RenderOptions {
    std::string output;
    std::string buffer = "screen";
    int samples = 1;  ///< Runs of the passes for each frame, at one time.
};

/// Runs the frames with no window, and saves the last. Throws Error, or UsageError for a bad flag.
void render(const control::Options& options, const RenderOptions& render_options, engine::FaultPolicy faults);

}  // namespace easel::record
