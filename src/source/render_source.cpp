#include "source/render_source.h"

#include "core/parallel.h"
#include "source/measure_log.h"
#include "source/plugin_legend.h"

namespace easel::source {
namespace {

constexpr double watched_within_ms = 2000;

Status first_status(const engine::Engine& engine) {
    const plugin::Plan& plan = engine.plugin()->plan;
    Description description = describe(plan);
    description.follows_window = description.reads_buttons = description.reads_keys = false;
    return {.file = plan.settings.file,
            .device = engine.device().name(),
            .cuda_device = engine.device().cuda_ordinal(),
            .description = std::make_shared<Description>(std::move(description)),
            .progress = 0};
}

}  // namespace

RenderSource::RenderSource(engine::Engine& engine, int resource, const engine::FrameInput& input)
    : Source({.input = input, .follows_transport = false, .rate = plugin::Rate{INFINITY}}, first_status(engine)),
      engine_(engine),
      resource_(resource),
      plots_(plots_of(engine.plugin()->plan.measures)) {
    status.plots = plots_;
    status.texts = {{"Progress", "starting"}};
}

RenderSource::~RenderSource() { stop(); }

bool RenderSource::was_watched(double within_ms) const {
    const std::lock_guard lock(mutex);
    return asked_ago_ms() < within_ms;
}

void RenderSource::note_progress(double share, const std::string& text) {
    edit([&](Controls&) {
        status.progress = share;
        status.texts.front() = {"Progress", text};
    });
}

void RenderSource::note_outcome(const std::string& text) {
    edit([&](Controls&) { status.outcome = text; });
    notify_viewer();
}

bool RenderSource::is_busy(bool /*has_work_in_hand*/) const { return clock_.elapsed_ms() < still_at_ms_; }

void RenderSource::note_measures(const engine::MeasureRow& row) {
    measured_frame_ = row.frame;
    ++measured_frames_;
    add_to_plots(row, plots_);
}

void RenderSource::measure(const engine::FrameInput& input) {
    if (plots_.empty() || measured_frame_ == input.frame) return;
    meter_.queue(input);
    engine_.device().wait();
    meter_.collect([this](const engine::MeasureRow& row) { note_measures(row); });
}

void RenderSource::post_picture() {
    posted_ms_ = clock_.elapsed_ms();
    engine_.draw_unseen();
    const Offer offered = plugin_offer(engine_, resource_, engine_streams_.sampler());
    copy_.post(offered, false, engine_.device());
    pace_.note_picture(clock_.elapsed_ms() - posted_ms_, offered.picture.layout.extent, loop_threads());
    const std::lock_guard lock(mutex);
    has_post_ = true;
    still_at_ms_ = posted_ms_ + pace_.still_after_ms();
}

bool RenderSource::look(const engine::FrameInput& input, const Moment& moment) {
    const bool is_watched = was_watched(watched_within_ms);
    const bool is_picture_due = clock_.elapsed_ms() >= posted_ms_ + pace_.picture_period_ms(is_watched);
    std::string error;
    double measuring_ms = 0;
    try {
        if (is_picture_due || (moment.is_last && is_watched)) post_picture();
        const Stopwatch clock;
        if (moment.ends_frame) measure(input);
        measuring_ms = clock.elapsed_ms();
    } catch (const engine::Fault&) {
        throw;
    } catch (const std::exception& failure) {
        error = failure.what();
    }
    next_look_ms_ = clock_.elapsed_ms() + WatchPace::look_period_ms(measuring_ms);
    edit([&](Controls& edited) {
        edited.input = input;
        status.size = engine_.layout(resource_).extent;
        status.frame_error = error;
        status.plots = plots_;
        status.texts.resize(1);
        const std::int64_t frames = input.frame + (moment.ends_frame ? 1 : 0);
        if (!plots_.empty() && measured_frames_ < frames) {
            status.texts.emplace_back(
                "Measured", fmt::format("{} of {} frames, so the plots may miss peaks", measured_frames_, frames));
        }
    });
    return is_picture_due;
}

void RenderSource::work(Lock& lock) {
    has_post_ = false;
    lock.unlock();
    try {
        engine::attach_own_thread(engine_.device().cuda_ordinal());
        frame = {inspector.apply(copy_.take(streams).offer, {})};
        // A screen that is only shown may be stored as bytes, which are not what the code returned.
        frame[0].has_values = resource_ != 0 || !engine_.plugin()->plan.stores_display;
        lock.lock();
        offer(true);
    } catch (const std::exception& failure) {
        lock.lock();
        status.frame_error = failure.what();
    }
}

}  // namespace easel::source
