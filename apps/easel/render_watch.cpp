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
    source_->note_progress(now.share(), progress_text(now, meter_.per_second(now)));
    source_->look(input, {ends_frame, is_last});
}

void RenderWatch::finish() {
    constexpr double longest_wait_s = 2;
    source_->note_progress(1, "finished");
    if (source_->is_watched())
        std::this_thread::sleep_for(std::chrono::duration<double>(std::min(longest_wait_s, clock_.elapsed_ms() / 1e5)));
}

}  // namespace easel::app
