#pragma once

#include "easel/viewer.h"
#include "render_monitor.h"
#include "source/render_source.h"
#include "web/listener.h"

namespace easel::app {

/// The page of `render --watch`, for as long as this lives.
class RenderWatch {
public:
    /// Prints the address on standard error. The listener and the engine must outlive it.
    RenderWatch(const web::Listener& listener, engine::Engine& engine, int buffer, const engine::FrameInput& input,
                std::function<Progress()> progress);

    // Call these two after each run of the passes has been waited for.
    void note_measures(const engine::MeasureRow& row) { source_->note_measures(row); }
    void note_run(const engine::FrameInput& input, bool ends_frame, bool is_last);
    /// Blocks until the pipeline can take the frame that has just been run. If that is long, viewers get the frame.
    void wait_for_room(const record::Pipeline& pipeline, const engine::FrameInput& input);
    /// For another thread, as the render's own may wait long for a kernel or an output.
    void note_progress();

    // These wait until every page has heard of it, or for a second.
    void finish();
    /// Any thread may call it.
    void stop(const std::string& reason);

private:
    void end_progress(double share, const std::string& text);
    void tell_outcome(const std::string& text);
    [[nodiscard]] detail::ViewerSetup setup_for(const web::Listener& listener);

    std::function<Progress()> progress_;
    std::mutex progress_mutex_;
    ProgressMeter meter_;
    bool has_ended_ = false;
    Stopwatch clock_;
    std::atomic<bool> is_outcome_heard_ = false;
    std::shared_ptr<source::RenderSource> source_;
    Viewer viewer_;
};

}  // namespace easel::app
