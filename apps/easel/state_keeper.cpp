#include "state_keeper.h"

#include <condition_variable>

#include "core/files.h"
#include "core/pipe.h"

namespace easel::app {
namespace {

constexpr double first_spare_ms = 15000;
constexpr double spare_period_ms = 60000;
/// The spare is saved more seldom where it would take more of the time than this.
constexpr double spare_share = 0.005;
constexpr std::size_t largest_spare_bytes = std::size_t{1} << 30U;

}  // namespace

StateKeeper::StateKeeper(SharedPlugin plugin, const Flags& flags, const fs::path& spare_folder)
    : plugin_(std::move(plugin)),
      file_(flags.save_state),
      every_ms_(1000 * flags.save_state_every_s.value_or(INFINITY)),
      spare_(spare_folder.empty() || flags.save_state_every_s ? fs::path() : spare_folder / "state.npz") {
    if (!spare_.empty() || flags.save_state_every_s)
        thread_ = std::jthread([this](const std::stop_token& stop) { keep(stop); });
}

bool StateKeeper::is_earlier_state_on_offer() const {
    source::Controls controls;
    plugin_->get(controls);
    return !controls.offered_state.empty();
}

bool StateKeeper::is_worth_a_spare() const {
    const source::PluginSource::Lease engine = plugin_->lease_to_read();
    return engine->has_plugin() && engine->plugin()->plan.why_unsavable.empty() &&
           std::ranges::any_of(engine->schedule().state().passes, &plugin::Effects::advances) &&
           source::state_bytes(*engine) <= largest_spare_bytes;
}

void StateKeeper::save_to_file() {
    const std::string note = source::set_aside_other_run(file_, plugin_->plugin()->plan, plugin_->frames_run());
    if (!note.empty()) fmt::print(stderr, "note: {}\n", note);
    plugin_->save_state(file_);
}

void StateKeeper::keep(const std::stop_token& stop) {
    leave_signals_to_other_threads();
    std::mutex unshared;
    std::unique_lock lock(unshared);
    std::condition_variable_any alarm;
    std::int64_t saved_frames = 0;
    std::string last_error;
    for (double rest_ms = spare_.empty() ? every_ms_ : first_spare_ms; !alarm.wait_for(
             lock, stop, std::chrono::duration<double, std::milli>(rest_ms), [&] { return stop.stop_requested(); });) {
        const std::int64_t frames = plugin_->frames_run();
        if (frames == 0 || frames == saved_frames || is_earlier_state_on_offer()) continue;
        const Stopwatch clock;
        try {
            if (spare_.empty()) {
                save_to_file();
            } else if (is_worth_a_spare()) {
                plugin_->save_state(spare_);
            }
            saved_frames = frames;
            last_error.clear();
        } catch (const std::exception& error) {
            if (std::exchange(last_error, error.what()) != error.what())
                fmt::print(stderr, "warning: the state was not saved: {}\n", last_error);
        }
        if (!spare_.empty())
            rest_ms = std::max(std::min(2 * rest_ms, spare_period_ms), clock.elapsed_ms() / spare_share);
    }
}

void StateKeeper::finish() {
    thread_ = {};
    if (std::error_code ignored; !spare_.empty()) fs::remove(spare_, ignored);
    if (file_.empty() || plugin_->frames_run() == 0) return;
    if (is_earlier_state_on_offer())
        return fmt::print(stderr, "note: {} is left as it was, as the buffers were lost in a fault\n",
                          shown_path(file_));
    save_to_file();
}

}  // namespace easel::app
