#include "render_watch.h"

#include "api/viewer_setup.h"

namespace easel::app {

RenderWatch::RenderWatch(const web::Listener& listener, engine::Engine& engine, int buffer,
                         const engine::FrameInput& input, std::function<Progress()> progress)
    : progress_(std::move(progress)),
      source_(std::make_shared<source::RenderSource>(engine, buffer, input)),
      viewer_(detail::ViewerSetup{.kind = ViewerKind::browser, .source = source_, .listener = &listener}) {
    fmt::print(stderr, "{}", listener.directions());
}

void RenderWatch::note_run(const engine::FrameInput& input, bool ends_frame, bool is_last) {
    if (!is_last && !source_->is_due()) return;
    const Progress now = progress_();
    // Only `finish` says that all is done.
    source_->note_progress(std::min(now.share(), 0.999), progress_text(now, meter_.per_second(now)));
    source_->look(input, {ends_frame, is_last});
}

void RenderWatch::finish() {
    source_->note_progress(1, "finished");
    const double wait_ms = std::clamp(clock_.elapsed_ms() / 500, 10.0, 2000.0);
    if (source_->is_watched()) std::this_thread::sleep_for(std::chrono::duration<double, std::milli>(wait_ms));
}

}  // namespace easel::app
