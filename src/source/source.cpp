#include "source/source.h"

#include <cmath>

#include "core/pipe.h"

namespace easel::source {

PictureSettings Controls::settings_of(std::string_view picture) const {
    const auto found = pictures.find(picture);
    return found != pictures.end() ? found->second : PictureSettings{};
}

void Source::start(std::function<void()> notify, double fps) {
    {
        const std::lock_guard lock(mutex);
        if (is_started_.exchange(true)) fail("it is in another viewer; destroy that one first");
        stopping_ = false;
        was_edited = true;
        period_ms_ = 1000 / fps;
    }
    notify_viewer.set(std::move(notify));
    thread_ = std::thread(&Source::loop, this);
}

void Source::stop() {
    const std::lock_guard one_at_a_time(stopping_mutex_);
    if (!thread_.joinable()) return;
    edit([&](Controls&) { stopping_ = true; });
    thread_.join();
    notify_viewer.set(nullptr);
    const std::lock_guard lock(mutex);
    is_started_ = has_frame_ = is_offered_ = false;
}

void Source::edit(const std::function<void(Controls&)>& change) {
    {
        const std::lock_guard lock(mutex);
        const bool was_running = controls.playing && status.frame_error.empty();
        change(controls);
        if (!was_running) play_clock.lap_ms();
        was_edited = true;
    }
    changed.notify_all();
    after_edit();
}

void Source::get(Controls& out) const {
    const std::lock_guard lock(mutex);
    out = controls;
}

void Source::get(Status& out) const {
    const std::lock_guard lock(mutex);
    out = status;
    out.busy = is_busy(is_working_ || is_offered_);
}

void Source::set_window(Extent size) {
    if (const std::lock_guard lock(mutex); controls.has_window && controls.input.window == size) return;
    edit([&](Controls& edited) {
        edited.input.window = size;
        edited.has_window = true;
    });
}

void Source::lose_window() {
    edit([](Controls& edited) { edited.has_window = false; });
}

void Source::step() {
    edit([&](Controls& edited) {
        edited.playing = false;
        edited.halted_by.clear();
        ++steps_due;
    });
}

void Source::offer(bool is_new) {
    has_frame_ = true;
    if (!is_new) return;
    is_offered_ = true;
    offered_at_ms_ = clock_.elapsed_ms();
    // Keeping to a timetable, rather than to a gap, makes up for late wakings.
    next_offer_ms_ = std::max(next_offer_ms_ + period_ms_, offered_at_ms_);
}

void Source::withdraw(Lock& lock) {
    changed.wait(lock, [&] { return !is_lent_; });
    has_frame_ = is_offered_ = false;
    was_edited = true;
    changed.notify_all();
}

void Source::expire_offer() {
    if (is_offered_ && std::exchange(offer_may_expire_, false)) is_offered_ = false;
}

void Source::wake() {
    if (is_asleep_ && !is_offered_) changed.notify_all();
}

void Source::lend_now(Lock& lock, const std::function<void()>& use) {
    is_lent_ = true;
    lock.unlock();
    std::exception_ptr failure;
    try {
        use();
    } catch (...) {
        failure = std::current_exception();
    }
    lock.lock();
    is_lent_ = false;
    lock.unlock();
    changed.notify_all();
    if (failure) std::rethrow_exception(failure);
}

bool Source::lend(const std::function<void(Frame, bool)>& use, Wanted wanted, double patience_ms) {
    Lock lock(mutex);
    const auto has_one = [&] { return !is_lent_ && (is_offered_ || (has_frame_ && wanted == Wanted::any_frame)); };
    asked_at_ms_ = clock_.elapsed_ms();
    if (patience_ms > 0) changed.wait_for(lock, std::chrono::duration<double, std::milli>(patience_ms), has_one);
    if (!has_one()) return false;
    const bool is_new = std::exchange(is_offered_, false);
    offer_may_expire_ = offer_may_expire_ || is_new;
    const auto use_frame = [&] { use(frame, is_new); };
    lend_now(lock, std::cref(use_frame));
    return true;
}

bool Source::lend_when(Lock& lock, const std::function<bool()>& is_current, const std::function<void(Frame)>& use) {
    ++impatient_;
    changed.notify_all();
    changed.wait(lock, [&] { return !is_lent_ && !is_working_ && is_current(); });
    --impatient_;
    if (!has_frame_) return false;
    lend_now(lock, [&] { use(frame); });
    // The viewer may have asked meanwhile.
    notify_viewer();
    return true;
}

void Source::loop() {
    leave_signals_to_other_threads();
    Lock lock(mutex);
    while (!stopping_) {
        if (impatient_ > 0) next_offer_ms_ = 0;
        const double wait_ms = is_lent_ || (is_offered_ && impatient_ == 0 && !replaces_offer()) ? INFINITY : rest_ms();
        if (wait_ms > 0) {
            is_asleep_ = std::isinf(wait_ms);
            changed.wait_for(lock, std::chrono::duration<double, std::milli>(std::min(wait_ms, 1e9)));
            is_asleep_ = false;
            continue;
        }
        const bool was_offered = std::exchange(is_offered_, false);
        has_frame_ = false;
        is_working_ = true;
        work(lock);
        is_working_ = false;
        is_offered_ = is_offered_ || (was_offered && has_frame_);
        ++status.version;
        lock.unlock();
        changed.notify_all();
        notify_viewer();
        lock.lock();
    }
}

}  // namespace easel::source
