// The part of PluginSource that hands out what a run has made: its state, its buffers and its measures.
#include "source/plugin_source.h"

namespace easel::source {

void PluginSource::require_loaded() const {
    const std::lock_guard lock(mutex);
    if (!newest_) fail("the plugin has not compiled yet");
}

std::size_t PluginSource::state_bytes() {
    const Lease engine = lease_to_read();
    return engine->has_plugin() ? source::state_bytes(*engine) : 0;
}

CapturedState PluginSource::capture_state() {
    require_loaded();
    const Lease engine = lease_to_read();
    Lock lock(mutex);
    if (!has_run_ || !engine->has_plugin()) fail("no frame has run yet, so there is no state to save");
    const RunPosition position{running_, 0, start_time_, fps_};
    lock.unlock();
    return {*engine, position};
}

void PluginSource::save_state(const std::filesystem::path& file) {
    check_state_place(file);
    capture_state().save(file);
    const std::lock_guard lock(mutex);
    status.last_state = std::filesystem::absolute(file);
    ++status.version;
}

std::vector<std::string> PluginSource::load_state(const std::filesystem::path& file, StateControls from) {
    const StateFile state(file);
    require_loaded();
    const Lease engine = lease();
    engine::FrameInput next = input();
    std::vector<std::string> warnings;
    if (from == StateControls::saved) warnings = state.apply_controls(describe(engine->plugin()->plan), next);
    std::ranges::move(state.restore(*engine, next), std::back_inserter(warnings));

    const RunPosition& position = state.position();
    edit([&](Controls& edited) {
        if (from == StateControls::saved) fps_ = position.fps;
        start_time_ = position.start_time_at(fps_);
        if (edited.has_window && !was_run_by_program_) next.window = edited.input.window;
        edited.input = next;
        edited.input.frame = position.input.frame;
        edited.input.time = position.input.time;
        edited.input.dt = 1 / fps_;
        edited.halted_by.clear();
        edited.offered_state.clear();
        running_ = edited.input;
        has_run_ = true;
        // The saved screen is shown as it is, so nothing is launched until the user goes on.
        has_run_input_ = from == StateControls::saved && state.has_screen_for(engine->plugin()->plan);
        status.size = engine->layout(0).extent;
        status.last_state = std::filesystem::absolute(file);
        if (!faulted_) status.frame_error.clear();
        update_warnings();
    });
    meter_.queue(running_);
    engine->device().wait();
    const std::lock_guard lock(mutex);
    meter_.collect([this](const engine::MeasureRow& row) { measure_log_.go_on_from(row, status.plots); });
    return warnings;
}

HostArray PluginSource::read_values(const std::string& picture) {
    require_loaded();
    const Lease engine = lease_to_read();
    const std::optional<int> resource =
        engine->has_plugin() ? engine->plugin()->plan.find_resource(picture) : std::nullopt;
    if (!resource) fail("there is no buffer \"{}\"", picture);
    return engine->read_back(*resource);
}

std::string PluginSource::measures_csv() const {
    Lock lock(mutex);
    const MeasureLog copy = measure_log_;
    lock.unlock();
    return copy.csv();
}

}  // namespace easel::source
