#include "render_watch.h"

#include "api/viewer_setup.h"

namespace easel::app {

RenderWatch::RenderWatch(const web::Listener& listener, engine::Engine& engine, int buffer,
                         const engine::FrameInput& input, std::function<Progress()> progress)
    : progress_(std::move(progress)),
      source_(std::make_shared<source::RenderSource>(engine, buffer, input)),
      viewer_(setup_for(listener)) {
    fmt::print(stderr, "{}", listener.directions());
}

detail::ViewerSetup RenderWatch::setup_for(const web::Listener& listener) {
    return {.kind = ViewerKind::browser,
            .source = source_,
            .browser = {.on_outcome_heard = [this] { is_outcome_heard_ = true; }},
            .listener = &listener};
}

void RenderWatch::note_run(const engine::FrameInput& input, bool ends_frame, bool is_last) {
    if (is_last || source_->is_due()) source_->look(input, {ends_frame, is_last});
}

void RenderWatch::wait_for_room(const record::Pipeline& pipeline, const engine::FrameInput& input) {
    for (bool is_shown = false; !pipeline.wait_for_room(std::chrono::milliseconds(100));) {
        if (!is_shown && source_->is_due()) is_shown = source_->look(input, {});
    }
}

void RenderWatch::note_progress() {
    const std::lock_guard lock(progress_mutex_);
    if (has_ended_) return;
    const Progress now = progress_();
    const bool is_stopping = RenderMonitor::interruption() != nullptr;
    source_->note_progress(
        now.share(), is_stopping ? progress_text(now, 0) + ", stopping" : progress_text(now, meter_.per_second(now)));
}

void RenderWatch::end_progress(double share, const std::string& text) {
    const std::lock_guard lock(progress_mutex_);
    has_ended_ = true;
    source_->note_progress(share, text);
}

void RenderWatch::tell_outcome(const std::string& text) {
    // Exiting resets a connection that has answers under way, and the page may then lose what it has not read.
    constexpr double patience_ms = 1000;
    for (const Stopwatch waited; !is_outcome_heard_ && waited.elapsed_ms() < patience_ms;) {
        source_->note_outcome(text);
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
}

void RenderWatch::finish() {
    end_progress(1, "finished");
    // A long render can spare the time that its last picture needs.
    if (const double spare_ms = std::min(clock_.elapsed_ms() / 1000, 2000.0); source_->was_watched(2000))
        std::this_thread::sleep_for(std::chrono::duration<double, std::milli>(spare_ms));
    tell_outcome("The render has finished.");
}

void RenderWatch::stop(const std::string& reason) {
    const Progress now = progress_();
    end_progress(now.share(), "stopped at " + progress_text(now, 0));
    tell_outcome("The render has stopped: " + reason);
}

}  // namespace easel::app
