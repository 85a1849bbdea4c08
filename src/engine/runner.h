#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "engine/fault_watch.h"
#include "engine/inspection.h"

namespace easel::engine {

/// What a front end sets.
struct Controls {
    FrameInput input;  ///< The runner moves its time and frame on.
    bool playing = true;
    /// A fault that must not be run into again: nothing is launched until this is cleared, or a step is asked for.
    std::string halted_by;
    /// Time moves by `dt` a frame, rather than with the clock on the wall.
    bool fixed_step = false;
    /// No frame past this number is run.
    std::optional<std::int64_t> last_frame;
    double speed = 1;  ///< Seconds of `time` for each second on the wall.
    std::optional<Inspection> inspection;
    bool profiling = false;
};

struct StepProfile {
    plugin::Launch shape;
    std::optional<backend::KernelUsage> usage;
};

struct PassProfile {
    /// Of its last run. There is none if it has only been skipped, while paused.
    std::optional<double> elapsed_ms;
    std::vector<StepProfile> steps;
};

/// What a front end shows.
struct Status {
    std::shared_ptr<const CompiledPlugin> plugin;  ///< Null until one has been adopted.
    Layout screen;
    double kernel_ms = 0;
    /// Why the newest version is not the one that runs.
    std::string load_error;
    /// Why the last frame did not run.
    std::string frame_error;
    bool compiling = false;
    bool faulted = false;
    /// A frame is under way, or waiting to be taken.
    bool busy = false;
    std::vector<std::string> warnings;
    /// While there is an inspection: its values, renewed a few times a second.
    std::shared_ptr<const Snapshot> snapshot;
    bool tuning = false;
    /// What the last tuning found, a line for each kernel.
    std::shared_ptr<const std::vector<std::string>> tunings;
    /// While profiling: the last frame's passes.
    std::vector<PassProfile> passes;
    /// Grows with every change.
    std::uint64_t version = 0;
};

/// Runs an Engine on a thread of its own, one frame ahead of whoever takes the pictures. No call waits for a kernel,
/// except the destructor.
class Runner {
public:
    /// `notify` is called from the runner's thread whenever there is a picture or a new status.
    Runner(backend::Device& device, Controls controls, FaultPolicy faults, std::function<void()> notify);
    Runner(const Runner&) = delete;
    Runner& operator=(const Runner&) = delete;
    ~Runner();

    /// Swaps a plugin in between frames. If it cannot run, the last one carries on and the status says why.
    void offer(std::shared_ptr<const CompiledPlugin> plugin);

    /// Says in the status that a new version is on its way, until it or the reason for its failure comes.
    void expect_offer();
    /// Puts the reason why there is no new version in the status, until there is one.
    void report(const std::string& error);

    /// Changes the controls. While paused, the picture is drawn again.
    void edit(const std::function<void(Controls&)>& change);
    /// Pauses, and runs one frame.
    void step();
    /// Starts again from `time`, with the buffers as they began.
    void reset(double time);

    /// Runs the launch tuner before the next frame.
    void tune();

    /// Both reuse the memory of `out`.
    void get(Controls& out) const;
    void get(Status& out) const;

    /// Lends the newest picture to `use` and lets the next frame start. False if none is ready within `patience_ms`.
    bool take_picture(const std::function<void(const Picture&)>& use, double patience_ms = 0);

private:
    struct Work {
        std::shared_ptr<const CompiledPlugin> plugin;
        bool reset = false;
        bool tune = false;
        std::optional<Run> run;
        std::optional<Inspection> inspection;
        bool profiling = false;
        bool playing = false;
    };

    [[nodiscard]] bool wants_frame() const;
    Work next_work();
    void perform(const Work& work);
    Picture inspect(const Work& work);
    void profile();
    void run_tuner();
    void adopt(const std::shared_ptr<const CompiledPlugin>& plugin);
    void loop();

    backend::Device& device_;
    Engine engine_;
    FaultWatch fault_watch_;
    FrameInput running_;  ///< The thread's own copy.
    std::shared_ptr<const Snapshot> snapshot_;
    Stopwatch since_snapshot_;
    double snapshot_cost_ms_ = 0;
    std::function<void()> notify_;

    mutable std::mutex mutex_;
    std::condition_variable changed_;
    Controls controls_;
    Status status_;
    std::shared_ptr<const CompiledPlugin> offered_;
    std::optional<Picture> picture_;
    Stopwatch wall_clock_;
    int steps_ = 0;
    bool started_ = false;
    bool reset_due_ = false;
    bool redraw_due_ = false;

    bool stopping_ = false;
    std::thread thread_;
};

}  // namespace easel::engine
