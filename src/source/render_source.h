#pragma once

#include "engine/meter.h"
#include "source/frame_copy.h"
#include "source/source.h"
#include "source/watch_pace.h"

namespace easel::source {

/// A run whose frames belong to its caller, such as a render, for viewers who only watch. It looks at the engine so
/// seldom that the run hardly slows, and changes nothing there.
class RenderSource final : public Source {
public:
    /// The engine must have its plugin, and outlive this. `resource` is the one to show.
    RenderSource(engine::Engine& engine, int resource, const engine::FrameInput& input);
    ~RenderSource() override;

    // The rest is for the thread that runs the engine, between two runs that it has waited for.
    /// Whether it is time to call `look`. It costs a reading of the clock.
    [[nodiscard]] bool is_due() const { return clock_.elapsed_ms() >= next_look_ms_; }

    struct Moment {
        bool ends_frame = true;  ///< Otherwise the frame has more samples to come, and is not measured.
        bool is_last = false;
    };
    /// Takes the measures, and a picture if one is due, and returns whether one was. It throws only an engine::Fault;
    /// viewers see any other error.
    bool look(const engine::FrameInput& input, const Moment& moment);
    /// Plots measures that the run, or an earlier part of it, has taken. Viewers get them with the next look.
    void note_measures(const engine::MeasureRow& row);

    // Any thread may call these three.
    void note_progress(double share, const std::string& text);
    void note_outcome(const std::string& text);
    /// Whether a viewer has asked for a picture in that time.
    [[nodiscard]] bool was_watched(double within_ms) const;

    void point(const Pointing& /*pointing*/) override {}

private:
    void measure(const engine::FrameInput& input);
    void post_picture();

    [[nodiscard]] double rest_ms() override { return has_post_ ? 0 : INFINITY; }
    [[nodiscard]] bool replaces_offer() const override { return has_post_; }
    [[nodiscard]] bool is_busy(bool /*has_work_in_hand*/) const override;
    void work(Lock& lock) override;

    engine::Engine& engine_;
    int resource_;
    engine::Meter meter_{engine_};
    SideStreams engine_streams_;
    Stopwatch clock_;
    double next_look_ms_ = 0;
    double posted_ms_ = -INFINITY;
    WatchPace pace_;
    std::int64_t measured_frame_ = -1;
    std::int64_t measured_frames_ = 0;
    std::vector<Series> plots_;
    FrameCopy copy_;

    // Under the source's lock.
    bool has_post_ = false;
    double still_at_ms_ = 0;
};

}  // namespace easel::source
