#pragma once

#include "fault_watch.h"
#include "flags.h"
#include "record/output.h"
#include "web/options.h"

namespace easel::app {

struct RenderOptions {
    /// Each is a picture, a sequence such as `f_%04d.png`, a video, a table of the measures, or `-` for raw RGBA8.
    std::vector<std::string> outputs;
    std::vector<std::string> saves;  ///< BUFFER=OUT
    std::string buffer = "screen";
    int scale = 0;  ///< 0 leaves a picture as it is, and chooses one for a figure.
    bool figure = false;
    int samples = 1;            ///< Runs of the passes for each frame, at one time.
    std::int64_t every = 1;     ///< A sequence or video takes every so many frames.
    std::string shard;          ///< I/N or `auto`; empty for every frame.
    bool device_given = false;  ///< Otherwise `--shard auto` chooses the GPU.
    bool resume = false;
    bool independent = false;  ///< Every frame starts from a reset, so none depends on another.
    int threads = 0;           ///< That encode a sequence; 0 is one for each core.
    int raw_descriptor = 1;    ///< Where `-` goes. It stays the caller's.
    bool quiet = false;        ///< No notes, warnings or progress bar.
    bool watch = false;
    web::ServeOptions address;  ///< Of the page for watching.
};

struct RenderOutputs {
    std::vector<record::Output> frames;
    std::vector<fs::path> tables;
};

/// Reads every `-o` and `--save`, and drops repeats. Throws UsageError for a name that means nothing, does not suit the
/// other options or is written twice, and Error for a place that cannot be written.
[[nodiscard]] RenderOutputs parse_outputs(const Flags& flags, const RenderOptions& options);

/// Throws UsageError if one of so many frames of a sequence would be another of the files that the render writes.
void refuse_clashes(const RenderOutputs& outputs, const Flags& flags, std::int64_t frames);

/// False if either is empty. They need not exist.
[[nodiscard]] bool is_same_file(const fs::path& a, const fs::path& b);

struct RenderResult {
    std::int64_t frames_written = 0;
    /// From the first kernel to the last byte; compiling is left out.
    double elapsed_s = 0;
};

/// Runs the frames with no window, and saves them. Meanwhile SIGINT, SIGTERM and SIGHUP end it early, as an Error.
/// However it ends, the finished frames are kept. Throws Error, or UsageError for a bad flag.
RenderResult render(const Flags& options, const RenderOptions& render_options, FaultPolicy faults);

}  // namespace easel::app
