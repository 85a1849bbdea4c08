#include "source/plugin_source.h"

#include <cmath>
#include <limits>

#include "engine/first_frame.h"
#include "engine/trial.h"
#include "engine/tuner.h"

namespace easel::source {
namespace {

std::unique_lock<std::mutex> lock_in_turn(std::mutex& turn, std::mutex& use) {
    const std::lock_guard first(turn);
    return std::unique_lock(use);
}

}  // namespace

PluginSource::PluginSource(engine::Request request, backend::Opened opened, const Options& options)
    : Source({.input = options.input}, {.file = request.file,
                                        .device = opened.device->name(),
                                        .cuda_device = opened.device->cuda_ordinal(),
                                        .fallback_reason = opened.fallback_reason,
                                        .has_clock = true}),
      request_(std::move(request)),
      shows_bytes_(request_.storage == plugin::ScreenStorage::display),
      opened_(std::move(opened)),
      loader_(request_, opened_.device->compiler()),
      start_time_(options.input.time),
      fps_(options.fps),
      engine_(*opened_.device) {
    controls.input.dt = 1 / fps_;
    status.is_quiet = options.is_quiet;
}

PluginSource::~PluginSource() { PluginSource::stop(); }

void PluginSource::start(std::function<void()> notify, double fps) {
    Source::start(std::move(notify), fps);
    const std::lock_guard lock(reloader_mutex_);
    edit([&](Controls&) { is_free_thread_wanted_ = true; });
    free_thread_ = std::thread(&PluginSource::keep_running_free, this);
    watch_files();
}

void PluginSource::stop() {
    Source::stop();
    const std::lock_guard lock(reloader_mutex_);
    edit([&](Controls&) { is_free_thread_wanted_ = false; });
    if (free_thread_.joinable()) free_thread_.join();
    reloader_.reset();
}

std::shared_ptr<const engine::CompiledPlugin> PluginSource::plugin() const {
    const std::lock_guard lock(mutex);
    return newest_;
}

engine::FrameInput PluginSource::input() const {
    const std::lock_guard lock(mutex);
    return controls.input;
}

std::int64_t PluginSource::frames_run() const {
    const std::lock_guard lock(mutex);
    return has_run_ ? controls.input.frame + 1 : 0;
}

PluginSource::Lease::Lease(PluginSource& source, Use use)
    : lock_(lock_in_turn(source.engine_turn_, source.engine_use_)),
      scope_(source.device().cuda_ordinal()),
      engine_(source.engine_) {
    if (use != Use::run) engine_.draw_unseen();
    if (use != Use::change) return;
    source.has_run_input_ = false;
    Lock lock(source.mutex);
    if (std::exchange(source.lends_buffers_, false)) source.withdraw(lock);
    source.was_edited = true;
    source.wake();
    if (source.controls.follows_transport) source.after_edit();
    const bool resets = std::exchange(source.reset_due_, false);
    lock.unlock();
    source.adopt_offered();
    if (resets) engine_.reset();
}

PluginSource::Lease PluginSource::lease_to_read() { return {*this, Lease::Use::read}; }

PluginSource::Lease PluginSource::lease() { return {*this, Lease::Use::change}; }

void PluginSource::set_window(Extent size) {
    // What the program computes must not depend on a window.
    Lock lock(mutex);
    if (was_run_by_program_) size = controls.input.window;
    lock.unlock();
    Source::set_window(size);
}

void PluginSource::point(const Pointing& pointing) {
    Lock lock(mutex);
    const bool listens =
        newest_ && newest_->plan.reads(plugin::slot::mouse, plugin::slot::keys - plugin::slot::mouse + 1);
    if (!listens || pointing.pointer == controls.input.pointer) return;
    lock.unlock();
    edit([&](Controls& edited) { edited.input.pointer = pointing.pointer; });
}

void PluginSource::reset() {
    edit([&](Controls& edited) {
        edited.input.time = start_time_;
        edited.input.frame = 0;
        measure_log_.start_over(status.plots);
        reset_due_ = true;
        has_run_ = false;
    });
}

void PluginSource::tune() {
    edit([&](Controls&) { status.tuning = true; });
}

void PluginSource::follow_transport(bool playing) {
    edit([&](Controls& edited) {
        // Until the user does something, it shows what the program left.
        if (!std::exchange(edited.follows_transport, true)) keeps_last_frame_ = true;
        edited.playing = edited.playing || playing;
    });
}

std::int64_t PluginSource::frames_allowed() const {
    const std::int64_t done = has_run_ ? controls.input.frame + 1 : 0;
    std::int64_t allowed = std::numeric_limits<std::int64_t>::max();
    if (controls.last_frame) allowed = has_run_ ? *controls.last_frame - controls.input.frame : 1;
    return controls.until > done ? std::min(allowed, *controls.until - done) : allowed;
}

void PluginSource::pause_if_due() {
    if (controls.until == controls.input.frame + 1) controls.playing = false;
}

bool PluginSource::wants_frame() const {
    if (!status.description || faulted_ || !controls.halted_by.empty()) return false;
    if (is_unshown_) return true;
    if (frames_allowed() <= 0) return false;
    // After an error, only a change is worth another try.
    return was_edited || steps_due > 0 || (controls.playing && status.frame_error.empty());
}

bool PluginSource::has_current_frame() {
    if (has_run_input_ && !engine_.follows_window()) running_.window = controls.input.window;
    const bool is_asked_for_more = reset_due_ || status.tuning || controls.profiling;
    return has_run_input_ && !is_asked_for_more && engine_.bindings().empty() && controls.input == running_;
}

bool PluginSource::is_busy(bool has_work_in_hand) const {
    return controls.follows_transport && (has_work_in_hand || (controls.has_window && (offered_ || wants_frame())));
}

bool PluginSource::replaces_offer() const { return runs_free() ? has_post_ : is_unshown_; }

double PluginSource::rest_ms() {
    if (runs_free()) return has_post_ ? 0 : INFINITY;
    if (controls.follows_transport)
        return controls.has_window && (offered_ || wants_frame()) ? rest_for_compiler_ms() : INFINITY;
    if (faulted_ || !status.description) return INFINITY;
    return was_edited ? next_offer_in_ms() : std::max(0.0, inspector.catches_up_in_ms());
}

void PluginSource::advance(engine::FrameInput& input) const {
    // Frame k has the very time that it has in a render, unless the time has been moved.
    const auto time_of = [&](std::int64_t number) { return start_time_ + static_cast<double>(number) / fps_; };
    input.time = input.time == time_of(input.frame) ? time_of(input.frame + 1) : input.time + input.dt;
    ++input.frame;
}

PluginSource::Turn PluginSource::next_turn(bool advances, bool by_wall_clock) {
    engine::FrameInput& input = controls.input;
    const double wall_time = input.time + play_clock.lap_ms() / 1000 * controls.speed;
    if (advances && has_run_) {
        advance(input);
        if (by_wall_clock) input.time = wall_time;
    }
    const Turn turn{.run = advances || !has_run_ ? engine::Run::frame : engine::Run::redraw,
                    .resets = std::exchange(reset_due_, false),
                    .tunes = status.tuning && !(engine_.plugin()->is_quick && status.load_error.empty()),
                    .profiles = controls.profiling,
                    .is_timed = is_in_viewer(),
                    .waits_for_special = !has_run_ || !controls.follows_transport};
    has_run_ = true;
    running_ = input;
    input.release_triggers(engine_.plugin()->plan);
    return turn;
}

void PluginSource::profile() {
    const std::vector<plugin::Pass>& passes = engine_.plugin()->plan.passes;
    const engine::Schedule& schedule = engine_.schedule();
    status.passes.resize(passes.size());
    for (int i = 0; i < std::ssize(passes); ++i) {
        PassProfile& pass = status.passes[i];
        pass.name = passes[i].name;
        pass.once = passes[i].once;
        if (!schedule.was_skipped(i)) pass.elapsed_ms = engine_.pass_ms(i);
        pass.steps.resize(passes[i].is_call() ? 0 : passes[i].steps.size());
        for (int s = 0; s < std::ssize(pass.steps); ++s) pass.steps[s] = {schedule.launch(i, s), schedule.usage(i, s)};
    }
}

void PluginSource::run_tuner() {
    auto lines = std::make_shared<std::vector<std::string>>();
    try {
        *lines = engine::tune_and_report(engine_, running_);
    } catch (const engine::Fault&) {
        throw;
    } catch (const Error& error) {
        lines->push_back(fmt::format("nothing was tuned: {}", error.what()));
    }
    const std::lock_guard lock(mutex);
    status.tunings = std::move(lines);
    status.tuning = false;
    play_clock.lap_ms();
}

Specializing PluginSource::specializing_state() const {
    if (!engine_.wants_special(running_)) return Specializing::off;
    if (engine_.schedule().runs_special()) return Specializing::on;
    return engine_.schedule().why_not_special().empty() ? Specializing::waiting : Specializing::failed;
}

void PluginSource::run(const Turn& turn) {
    using Timing = engine::Engine::Timing;
    if (turn.resets) engine_.reset();
    if (turn.tunes) run_tuner();
    engine_.set_timing(turn.profiles ? Timing::passes : (turn.is_timed ? Timing::frames : Timing::none));
    if (turn.run == engine::Run::redraw && !knows_redraws_) knows_redraws_ = engine::settle_redraws(engine_, running_);
    if (turn.waits_for_special) engine_.specialize(running_);
    const Stopwatch clock;
    has_run_input_ = false;
    engine_.run(running_, turn.run);
    if (turn.run != engine::Run::redraw) meter_.queue(running_);
    engine_.wait();
    has_run_input_ = true;
    const bool is_quick = engine_.plugin()->is_quick;
    if (!is_checked_ && !is_quick && !engine_.schedule().skipped_any()) unchecked_frame_ms_ = clock.elapsed_ms();

    Lock lock(mutex);
    meter_.collect([this](const engine::MeasureRow& row) { measure_log_.add(row, status.plots); });
    note_busy_ms(clock.elapsed_ms());
    if (!is_quick) {
        if (turn.profiles) profile();
        status.kernel_ms = engine_.kernel_ms();
        loader_.expect_frame_ms(status.kernel_ms);
    }
    const bool had_failed = std::exchange(status.specializing, specializing_state()) == Specializing::failed;
    const bool is_news = had_failed != (status.specializing == Specializing::failed);
    const Extent size = engine_.layout(0).extent;
    if (std::exchange(status.size, size) != size || is_news) update_warnings();
    if (!faulted_) status.frame_error.clear();
    lock.unlock();
    if (is_news) publish_notes();
}

void PluginSource::update_warnings() {
    status.warnings = engine_.warnings();
    if (specializing_state() == Specializing::failed) status.warnings.push_back(engine_.specializing_failure());
    std::ranges::copy(first_frame_warnings_, std::back_inserter(status.warnings));
}

void PluginSource::check_first_frame() {
    const std::optional<double> elapsed_ms = std::exchange(unchecked_frame_ms_, std::nullopt);
    if (!elapsed_ms) return;
    is_checked_ = true;
    first_frame_warnings_ = engine::check_first_frame(engine_, {running_, *elapsed_ms});
    Lock lock(mutex);
    update_warnings();
    play_clock.lap_ms();
    lock.unlock();
    publish_notes();
    notify_viewer();
}

void PluginSource::note_failure(const std::exception& error) {
    const auto* fault = dynamic_cast<const engine::Fault*>(&error);
    if (fault != nullptr && on_fault) on_fault(*fault);
    const std::lock_guard lock(mutex);
    // Every call fails after a fault, and only the first message says why.
    if (!faulted_ && status.load_error != error.what()) status.frame_error = error.what();
    faulted_ = faulted_ || fault != nullptr;
}

void PluginSource::run_frames(std::int64_t count) {
    if (Lock lock(mutex); controls.follows_transport) {
        controls.follows_transport = controls.playing = false;
        was_run_by_program_ = true;
        is_unshown_ = false;
        steps_due = 0;
    }
    for (std::int64_t done = 0; done < count; ++done) {
        const Lease leased = lease();
        Lock lock(mutex);
        const Turn turn = next_turn(true, false);
        lock.unlock();
        try {
            run(turn);
            check_first_frame();
        } catch (const Error& error) {
            note_failure(error);
            notify_viewer();
            throw;
        }
        lock.lock();
        was_edited = true;
        wake();
    }
}

void PluginSource::play(const Lease& /*engine*/) {
    Lock lock(mutex);
    // The program, or the other thread, may have taken over while this waited for the engine.
    if (!controls.follows_transport || runs_free()) return;
    if (offered_) {
        lock.unlock();
        return adopt_offered();
    }
    const bool may_run = frames_allowed() > 0;
    const bool steps = steps_due > 0;
    steps_due -= steps ? 1 : 0;
    const bool advances = (steps || controls.playing) && may_run;
    const bool runs = (!std::exchange(keeps_last_frame_, false) && may_run && !has_current_frame()) || advances;
    const bool is_counted = controls.last_frame || controls.until > controls.input.frame + 1;
    const Turn turn = runs ? next_turn(advances, !steps && !is_counted) : Turn{};
    if (advances) pause_if_due();
    const bool is_playing = controls.playing && may_run;
    is_unshown_ = has_post_ = false;
    const std::string inspected = controls.inspected;
    was_edited = false;
    lock.unlock();

    if (runs) run(turn);
    fill_frame(engine_offer(inspected), !inspected.empty(), is_playing);
    lock.lock();
    lends_buffers_ = true;
    status.snapshot = inspector.snapshot();
    offer(true);
    lock.unlock();
    // It only reads, so the picture need not wait for it.
    if (unchecked_frame_ms_) notify_viewer();
    check_first_frame();
}

void PluginSource::work(Lock& lock) {
    const bool plays = controls.follows_transport;
    const bool takes_post = runs_free() && std::exchange(has_post_, false);
    lock.unlock();
    try {
        engine::attach_own_thread(device().cuda_ordinal());
        follow_inspection();
        if (takes_post) {
            offer_copy();
        } else if (plays) {
            play(lease_to_read());
        } else {
            copy_for_viewer();
        }
    } catch (const std::exception& error) {
        inspector.forget();
        note_failure(error);
    }
    lock.lock();
}

}  // namespace easel::source
