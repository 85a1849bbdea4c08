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
    detail::ViewerSetup setup{.kind = ViewerKind::browser, .source = source_, .listener = &listener};
    setup.commands.go_on = [this](const control::Session& session, auto&&...) {
        updates_since_end_ += session.status().outcome.empty() ? 0 : 1;
        return true;
    };
    return setup;
}

void RenderWatch::note_run(const engine::FrameInput& input, bool ends_frame, bool is_last) {
    if (!is_last && !source_->is_due()) return;
    const Progress now = progress_();
    source_->note_progress(now.share(), progress_text(now, meter_.per_second(now)));
    source_->look(input, {ends_frame, is_last});
}

void RenderWatch::tell_outcome(const std::string& text) {
    constexpr double patience_ms = 500;
    if (!source_->was_watched(INFINITY)) return;
    // The first update that sees it tells the pages, and those after it give the network its turn.
    for (const Stopwatch waited; updates_since_end_ < 4 && waited.elapsed_ms() < patience_ms;) {
        source_->note_outcome(text);
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
}

void RenderWatch::finish() {
    source_->note_progress(1, "finished");
    tell_outcome("The render has finished.");
    // A long render can spare the time that its last picture needs.
    if (const double spare_ms = std::min(clock_.elapsed_ms() / 1000, 2000.0); source_->was_watched(2000))
        std::this_thread::sleep_for(std::chrono::duration<double, std::milli>(spare_ms));
}

void RenderWatch::stop(const std::string& reason) { tell_outcome("The render has stopped: " + reason); }

}  // namespace easel::app
