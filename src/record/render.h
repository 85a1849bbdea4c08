#pragma once

#include "control/launch.h"
#include "engine/fault_watch.h"

namespace easel::record {

struct RenderOptions {
    /// A picture, a sequence such as `f_%04d.png`, a video, or `-` for raw RGBA8.
    std::string output;
    std::string buffer = "screen";
    int samples = 1;                  ///< Runs of the passes for each frame, at one time.
    std::vector<std::string> sweeps;  ///< NAME=FROM:TO
    std::string shard;                ///< I/N or `auto`; empty for every frame.
    bool device_given = false;        ///< Otherwise `--shard auto` chooses the GPU.
    bool resume = false;
    int threads = 0;         ///< That encode a sequence; 0 is one for each core.
    int raw_descriptor = 1;  ///< Where `-` goes. It stays the caller's.
    bool quiet = false;      ///< No notes, warnings or progress bar.
};

struct RenderResult {
    std::int64_t frames_written = 0;
    /// From the first kernel to the last byte; compiling is left out.
    double elapsed_s = 0;
};

/// Runs the frames with no window, and saves them. Meanwhile SIGINT, SIGTERM and SIGHUP end it early, as an Error.
/// However it ends, the finished frames are kept. Throws Error, or UsageError for a bad flag.
RenderResult render(const control::Options& options, const RenderOptions& render_options, engine::FaultPolicy faults);

}  // namespace easel::record
