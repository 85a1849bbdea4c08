// The part of PluginSource that computes frames at a rate of their own, on a thread that never waits for a viewer.

#include <algorithm>
#include <chrono>

#include "core/pipe.h"
#include "source/plugin_source.h"

namespace easel::source {
namespace {

/// Pictures are made for this long after the viewer has asked for one.
constexpr double watched_ms = 100;
/// One that it has left waiting for this long, while frames went on, is not shown.
constexpr double stale_ms = 1000;
/// Between slow frames, this is how soon a viewer that arrives is noticed.
constexpr double longest_rest_ms = 20;

}  // namespace

bool PluginSource::runs_free() const {
    return controls.follows_transport && controls.has_window && controls.playing && rate().is_free() && !faulted_ &&
           controls.halted_by.empty() && frames_allowed() > 0 &&
           (offered_ || (status.description && (status.frame_error.empty() || was_edited)));
}

bool PluginSource::is_picture_due() const {
    return asked_ago_ms() < watched_ms && pacer_.next_picture_in_ms(free_clock_.elapsed_ms()) == 0;
}

void PluginSource::keep_running_free() {
    leave_signals_to_other_threads();
    Lock lock(mutex);
    while (is_free_thread_wanted_) {
        if (!runs_free()) {
            free_thread_woken_.wait(lock);
            continue;
        }
        const double now_ms = free_clock_.elapsed_ms();
        pacer_.set_rate(rate(), now_ms);
        const bool has_news = was_edited || offered_ || (is_unposted_ && is_picture_due());
        const double rest_ms = std::max(pacer_.next_frame_in_ms(now_ms), rest_for_compiler_ms());
        if (rest_ms > 0 && !has_news) {
            const double most_ms =
                is_unposted_ && asked_ago_ms() < watched_ms ? pacer_.next_picture_in_ms(now_ms) : longest_rest_ms;
            free_thread_woken_.wait_for(lock, std::chrono::duration<double, std::milli>(std::min(rest_ms, most_ms)));
            continue;
        }
        lock.unlock();
        try {
            engine::attach_own_thread(device().cuda_ordinal());
            take_free_turn(Lease(*this, Lease::Use::run));
        } catch (const std::exception& error) {
            note_failure(error);
            lock.lock();
            is_unposted_ = is_unshown_ = false;
            ++status.version;
            lock.unlock();
            notify_viewer();
        }
        lock.lock();
        // The source's own thread takes over.
        if (!runs_free()) changed.notify_all();
    }
}

void PluginSource::take_free_turn(const Lease& /*engine*/) {
    Lock lock(mutex);
    if (runs_free() && std::exchange(lends_buffers_, false)) withdraw(lock);
    if (!runs_free()) return;
    if (offered_) {
        lock.unlock();
        return adopt_offered();
    }
    is_unshown_ = true;
    keeps_last_frame_ = false;
    const bool was_changed = std::exchange(was_edited, false);
    const bool is_outdated = was_changed && !has_current_frame();
    if (is_outdated) pacer_.forget_speed();
    const double start_ms = free_clock_.elapsed_ms();
    const std::int64_t due =
        !was_changed && rest_for_compiler_ms() > 0 ? 0 : std::min(pacer_.frames_due(start_ms), frames_allowed());
    if (due > 0 || !has_run_) {
        run_batch(lock, is_checked_ && has_run_ && !status.tuning ? due : 1);
    } else if (is_outdated && pacer_.next_frame_in_ms(start_ms) > period_ms()) {
        const Turn turn = next_turn(false, false);
        lock.unlock();
        run(turn);
        lock.lock();
    }
    is_unposted_ = is_unposted_ || due > 0 || was_changed;
    if (offered_for_ms() > stale_ms && is_unposted_) expire_offer();

    // Passes that draw before others are best run in their place, in the next frame.
    const bool can_draw = !engine_.schedule().is_undrawn() || engine_.schedule().state().draws_last || due == 0;
    if (is_unposted_ && is_picture_due() && can_draw) post_picture(lock);
    lock.unlock();
    check_first_frame();
}

void PluginSource::run_batch(Lock& lock, std::int64_t count) {
    const double start_ms = free_clock_.elapsed_ms();
    const bool draws_in_place = controls.profiling || !engine_.schedule().state().draws_last;
    const bool is_seen = !is_checked_ || count == frames_allowed() || (draws_in_place && is_picture_due());
    Turn turn = next_turn(true, false);
    for (std::int64_t done = 1; done < count; ++done) advance(controls.input);
    pause_if_due();
    if (!is_seen) turn.run = engine::Run::unseen;
    lock.unlock();

    engine_.set_timing(engine::Engine::Timing::none);
    for (std::int64_t done = 1; done < count; ++done) {
        engine_.run(running_, engine::Run::unseen);
        meter_.queue(running_);
        running_.release_triggers(engine_.plugin()->plan);
        advance(running_);
    }
    turn.profiles = turn.profiles && is_seen;
    run(turn);
    lock.lock();
    pacer_.note_frames(count, start_ms, free_clock_.elapsed_ms());
    note_busy_ms(free_clock_.elapsed_ms() - start_ms);
}

void PluginSource::post_picture(Lock& lock) {
    const std::string inspected = controls.inspected;
    lock.unlock();
    const double start_ms = free_clock_.elapsed_ms();
    engine_.draw_unseen();
    copy_.post(engine_offer(inspected), !inspected.empty(), engine_.device());
    lock.lock();
    pacer_.note_picture(period_ms(), start_ms, free_clock_.elapsed_ms());
    is_unposted_ = false;
    has_post_ = true;
    changed.notify_all();
}

}  // namespace easel::source
