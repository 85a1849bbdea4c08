#include "engine/runner.h"

#include "engine/tuner.h"

namespace easel::engine {

Runner::Runner(backend::Device& device, Controls controls, FaultPolicy faults, std::function<void()> notify)
    : device_(device),
      engine_(device),
      fault_watch_(engine_, std::move(faults)),
      notify_(std::move(notify)),
      controls_(std::move(controls)),
      thread_(&Runner::loop, this) {}

Runner::~Runner() {
    edit([&](Controls&) { stopping_ = true; });
    thread_.join();
    device_.attach();
}

void Runner::offer(std::shared_ptr<const CompiledPlugin> plugin) {
    edit([&](Controls&) {
        offered_ = std::move(plugin);
        status_.compiling = false;
    });
}

void Runner::expect_offer() {
    {
        const std::lock_guard lock(mutex_);
        status_.compiling = true;
        ++status_.version;
    }
    if (notify_) notify_();
}

void Runner::report(const std::string& error) {
    {
        const std::lock_guard lock(mutex_);
        status_.load_error = error;
        status_.compiling = false;
        ++status_.version;
    }
    if (notify_) notify_();
}

void Runner::edit(const std::function<void(Controls&)>& change) {
    {
        const std::lock_guard lock(mutex_);
        const bool was_running = controls_.playing && status_.frame_error.empty();
        change(controls_);
        // Time stands still while nothing runs.
        if (!was_running) wall_clock_.lap_ms();
        redraw_due_ = true;
    }
    changed_.notify_all();
}

void Runner::step() {
    edit([&](Controls& controls) {
        controls.playing = false;
        controls.halted_by.clear();
        ++steps_;
    });
}

void Runner::reset(double time) {
    edit([&](Controls& controls) {
        controls.input.time = time;
        controls.input.frame = 0;
        reset_due_ = true;
        started_ = false;
    });
}

void Runner::tune() {
    edit([&](Controls&) { status_.tuning = true; });
}

void Runner::get(Controls& out) const {
    const std::lock_guard lock(mutex_);
    out = controls_;
}

void Runner::get(Status& out) const {
    const std::lock_guard lock(mutex_);
    out = status_;
    out.busy = out.busy || picture_ || offered_ || wants_frame();
}

bool Runner::take_picture(const std::function<void(const Picture&)>& use, double patience_ms) {
    std::unique_lock lock(mutex_);
    if (patience_ms > 0)
        changed_.wait_for(lock, std::chrono::duration<double, std::milli>(patience_ms),
                          [&] { return picture_.has_value(); });
    if (!picture_) return false;
    // The runner's thread sleeps for as long as there is a picture, so the device is the caller's.
    const Picture picture = *picture_;
    lock.unlock();
    std::exception_ptr failure;
    try {
        use(picture);
    } catch (...) {
        failure = std::current_exception();
    }
    lock.lock();
    picture_.reset();
    lock.unlock();
    changed_.notify_all();
    if (failure) std::rethrow_exception(failure);
    return true;
}

bool Runner::wants_frame() const {
    if (!status_.plugin || status_.faulted || !controls_.halted_by.empty()) return false;
    if (started_ && controls_.last_frame && controls_.input.frame >= *controls_.last_frame) return false;
    // After an error, only a change is worth another try.
    return redraw_due_ || steps_ > 0 || (controls_.playing && status_.frame_error.empty());
}

Runner::Work Runner::next_work() {
    if (offered_) {
        running_ = controls_.input;
        return {.plugin = std::exchange(offered_, nullptr)};
    }
    FrameInput& input = controls_.input;
    const bool stepping = steps_ > 0;
    const bool advances = stepping || controls_.playing;
    const double elapsed_s = wall_clock_.lap_ms() / 1000;
    if (advances && started_) {
        input.time += stepping || controls_.fixed_step ? input.dt : elapsed_s * controls_.speed;
        ++input.frame;
    }
    const Work work{.reset = std::exchange(reset_due_, false),
                    .tune = status_.tuning,
                    .run = advances || !started_ ? Run::frame : Run::redraw,
                    .inspection = controls_.inspection,
                    .profiling = controls_.profiling,
                    .playing = controls_.playing};
    steps_ -= stepping ? 1 : 0;
    started_ = true;
    redraw_due_ = false;
    running_ = input;
    input.release_triggers(status_.plugin->plan);
    return work;
}

void Runner::adopt(const std::shared_ptr<const CompiledPlugin>& plugin) {
    engine_.adopt(plugin, running_);
    const std::lock_guard lock(mutex_);
    snapshot_.reset();
    status_.plugin = plugin;
    status_.passes.clear();
    status_.tunings.reset();
    status_.screen = engine_.layout(0);
    status_.load_error.clear();
    status_.frame_error.clear();
    status_.warnings = engine_.warnings();
    redraw_due_ = true;
}

Picture Runner::inspect(const Work& work) {
    // A snapshot is a download and two passes on the host, so while playing it gets a fifth of the time at most.
    const bool is_due = !work.playing || since_snapshot_.elapsed_ms() > std::max(150.0, 4 * snapshot_cost_ms_);
    if (!snapshot_ || snapshot_->of != *work.inspection || is_due) {
        since_snapshot_.lap_ms();
        snapshot_ = std::make_shared<Snapshot>(take_snapshot(engine_, *work.inspection));
        snapshot_cost_ms_ = since_snapshot_.lap_ms();
    }
    return inspected_picture(engine_, *snapshot_);
}

void Runner::profile() {
    const std::vector<plugin::Pass>& passes = engine_.plugin()->plan.passes;
    status_.passes.resize(passes.size());
    for (int i = 0; i < static_cast<int>(passes.size()); ++i) {
        PassProfile& pass = status_.passes[i];
        if (!engine_.was_skipped(i)) pass.elapsed_ms = engine_.pass_ms(i);
        pass.steps.resize(passes[i].steps.size());
        for (int s = 0; s < static_cast<int>(pass.steps.size()); ++s)
            pass.steps[s] = {engine_.launch(i, s), engine_.usage(i, s)};
    }
}

void Runner::run_tuner() {
    auto lines = std::make_shared<std::vector<std::string>>();
    try {
        for (const Tuning& tuning : engine::tune(engine_, running_)) lines->push_back(tuning.text());
    } catch (const Fault&) {
        throw;
    } catch (const Error& error) {
        lines->push_back(fmt::format("nothing was tuned: {}", error.what()));
    }
    const std::lock_guard lock(mutex_);
    status_.tunings = std::move(lines);
    status_.tuning = false;
    wall_clock_.lap_ms();
}

void Runner::perform(const Work& work) {
    if (!work.run) return adopt(work.plugin);
    if (work.reset) engine_.reset();
    if (work.tune) run_tuner();
    engine_.set_timing(work.profiling ? Engine::Timing::passes : Engine::Timing::frames);
    engine_.run(running_, *work.run);
    engine_.wait();
    if (!work.inspection) snapshot_.reset();
    const Picture picture = work.inspection ? inspect(work) : engine_.picture();
    const std::lock_guard lock(mutex_);
    if (work.profiling) profile();
    status_.snapshot = snapshot_;
    picture_ = picture;
    status_.kernel_ms = engine_.kernel_ms();
    if (std::exchange(status_.screen, engine_.layout(0)) != engine_.layout(0)) status_.warnings = engine_.warnings();
    status_.frame_error.clear();
}

void Runner::loop() {
    std::unique_lock lock(mutex_);
    for (bool attached = false;; attached = true) {
        changed_.wait(lock, [&] { return stopping_ || (!picture_ && (offered_ || wants_frame())); });
        if (stopping_) return;
        const Work work = next_work();
        status_.busy = true;
        lock.unlock();
        try {
            if (!attached) device_.attach();
            perform(work);
            lock.lock();
        } catch (const std::exception& error) {
            const auto* fault = dynamic_cast<const Fault*>(&error);
            if (fault != nullptr) fault_watch_.report(*fault);
            lock.lock();
            (work.run ? status_.frame_error : status_.load_error) = error.what();
            status_.faulted = fault != nullptr;
        }
        status_.busy = false;
        ++status_.version;
        lock.unlock();
        changed_.notify_all();
        if (notify_) notify_();
        lock.lock();
    }
}

}  // namespace easel::engine
