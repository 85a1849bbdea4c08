// The part of PluginSource that gets each version of the plugin from its files into the engine.
#include <algorithm>

#include "core/option_names.h"
#include "core/process.h"
#include "core/text.h"
#include "engine/data_file.h"
#include "source/plugin_source.h"

namespace easel::source {
namespace {

/// With no more cores than this, frames on the CPU rest this many times as long as they run while a save compiles.
constexpr int few_cores = 4;
constexpr double rest_per_busy = 4;

std::optional<Extent> fixed_size_of(const plugin::Plan& plan) {
    const plugin::Formulas& size = plan.resources[0].size;
    if (size[0].reads(0, plan.slot_count) || size[1].reads(0, plan.slot_count)) return std::nullopt;
    const auto side = [&](int axis) { return static_cast<int>(std::clamp(size[axis]({}), 1.0, 1e9)); };
    return Extent{side(0), side(1)};
}

/// Playing it would only draw the same picture again.
bool is_still_data(const std::filesystem::path& file, const engine::CompiledPlugin& loaded) {
    return engine::is_data_file(file) && loaded.feeds.empty() && !loaded.plan.reads(plugin::slot::sample);
}

}  // namespace

void PluginSource::load() {
    const std::lock_guard lock(reloader_mutex_);
    const bool was_watching = reloader_.has_value();
    reloader_.reset();
    has_tried_loading_ = true;
    loader_.set_request(request_);
    std::exception_ptr failure;
    try {
        deliver({.plugin = loader_.load(), .after_save = false});
    } catch (const Error& error) {
        deliver({.error = error.what()});
        failure = std::current_exception();
    }
    if (was_watching) watch_files();
    if (failure) std::rethrow_exception(failure);
}

void PluginSource::set_up(SetUp change) {
    edit([&](Controls& edited) {
        if (newest_) {
            set_up_warnings_ = change(newest_->plan, edited.input);
        } else {
            pending_set_up_ = std::move(change);
        }
    });
}

void PluginSource::watch_files() {
    const auto starting = [this] {
        {
            const std::lock_guard lock(mutex);
            status.compiling = is_loading_ = true;
            ++status.version;
        }
        notify_viewer();
    };
    using Start = engine::Reloader::Start;
    reloader_.emplace(loader_, std::exchange(has_tried_loading_, true) ? Start::loaded : Start::not_loaded, starting,
                      [this](engine::Reloader::Outcome outcome) { deliver(std::move(outcome)); });
}

void PluginSource::deliver(engine::Reloader::Outcome outcome) {
    {
        const std::lock_guard lock(mutex);
        // Loading the same code again would only repeat such a fault.
        if (outcome.plugin && !outcome.after_save && contains(controls.halted_by, engine::loading_fault))
            outcome = {.error = controls.halted_by};
        status.load_error = outcome.error;
        is_loading_ = false;
        status.compiling = outcome.plugin && outcome.plugin->is_quick;
        ++status.version;
    }
    if (outcome.plugin) {
        edit([&](Controls& edited) {
            if (pending_set_up_)
                set_up_warnings_ = std::exchange(pending_set_up_, {})(outcome.plugin->plan, edited.input);
            if (!newest_ && is_still_data(status.file, *outcome.plugin) && !edited.last_frame) edited.playing = false;
            newest_ = offered_ = std::move(outcome.plugin);
            status.fixed_size = fixed_size_of(newest_->plan);
            status.rate = newest_->plan.settings.rate;
            const plugin::FigureSettings& figure = newest_->plan.settings.figure;
            status.legend = std::make_shared<const figure::Legend>(figure::Legend{
                figure.label, figure.axes, figure.arrows ? std::make_shared<figure::ArrowField>() : nullptr});
            if (outcome.after_save && !std::exchange(edited.halted_by, "").empty()) edited.playing = true;
        });
    }
    notify_viewer();
}

double PluginSource::rest_for_compiler_ms() const {
    if (!is_loading_ || was_edited || steps_due > 0) return 0;
    return std::max(0.0, rested_at_ms_ - free_clock_.elapsed_ms());
}

void PluginSource::note_busy_ms(double busy_ms) {
    static const bool has_few_cores = usable_cores() <= few_cores;
    if (has_few_cores && device().kind() == backend::Kind::cpu)
        rested_at_ms_ = free_clock_.elapsed_ms() + rest_per_busy * busy_ms;
}

void PluginSource::adopt_offered() {
    Lock lock(mutex);
    const std::shared_ptr<const engine::CompiledPlugin> next = std::exchange(offered_, nullptr);
    if (!next) return;
    running_ = controls.input;
    lock.unlock();
    const bool is_same_code = engine_.has_plugin() && next->finishes(*engine_.plugin());
    try {
        engine_.adopt(next, running_);
    } catch (const std::exception& error) {
        lock.lock();
        status.load_error = error.what();
        if (!offered_ && engine_.has_plugin()) newest_ = engine_.plugin();
        throw;
    }
    lock.lock();
    if (!is_same_code) status.description = std::make_shared<Description>(describe(next->plan));
    measure_log_.follow(next->plan.measures, status.plots);
    status.passes.clear();
    status.tunings.reset();
    status.size = engine_.layout(0).extent;
    if (!faulted_) status.frame_error.clear();
    is_checked_ = knows_redraws_ = has_run_input_ = false;
    unchecked_frame_ms_.reset();
    first_frame_warnings_.clear();
    update_warnings();
    was_edited = true;
    lock.unlock();
    if (!is_same_code) publish_notes();
}

void PluginSource::publish_notes() {
    Lines lines = std::make_shared<const std::vector<std::string>>(notes());
    const std::lock_guard lock(mutex);
    status.notes = std::move(lines);
    ++status.version;
}

std::vector<std::string> PluginSource::notes() const {
    const std::lock_guard lock(mutex);
    std::vector<std::string> lines;
    if (!status.fallback_reason.empty()) lines.push_back("note: running on the CPU, because " + status.fallback_reason);
    if (!newest_) return lines;
    for (const std::string& guess : newest_->plan.guesses) lines.push_back("note: " + guess);
    for (const std::vector<std::string>& group :
         {guessed_controls(newest_->plan.params, controls.input.params), set_up_warnings_, status.warnings}) {
        for (const std::string& warning : group) lines.push_back("warning: " + warning);
    }
    return lines;
}

void PluginSource::set_inputs(std::vector<plugin::Overrides::Input> inputs) {
    const std::lock_guard lock(reloader_mutex_);
    request_.overrides.inputs = std::move(inputs);
    if (reloader_) reloader_->reload_as(request_);
}

// A screen that is only ever shown may be stored as bytes, and the inspector wants what the code returned.
void PluginSource::follow_inspection() {
    if (!shows_bytes_) return;
    Lock lock(mutex);
    if (newest_ && !newest_->plan.can_store_display) return;
    const bool is_as_given = controls.inspected.empty() && controls.settings_of("screen") == PictureSettings{};
    const auto storage = is_as_given ? plugin::ScreenStorage::display : plugin::ScreenStorage::exact;
    lock.unlock();
    const std::lock_guard reloading(reloader_mutex_);
    if (std::exchange(request_.storage, storage) != storage && reloader_) reloader_->reload_as(request_);
}

void PluginSource::bind(const std::string& input, const engine::Array& array) {
    Lock reloading(reloader_mutex_);
    std::vector<plugin::Overrides::Input>& inputs = request_.overrides.inputs;
    const std::vector<plugin::Overrides::Input> before = inputs;
    const auto same = std::ranges::find(before, input, &plugin::Overrides::Input::name);
    const bool is_new_layout = same == before.end() || same->bound != array.layout;
    if (is_new_layout) {
        std::erase_if(inputs, [&](const plugin::Overrides::Input& earlier) { return earlier.name == input; });
        inputs.push_back({.name = input, .where = {member_text("Plugin", "bind")}, .bound = array.layout});
    }
    reloading.unlock();
    try {
        if (is_new_layout) load();
        lease()->bind(input, array);
    } catch (const Error&) {
        set_inputs(before);
        throw;
    }
}

}  // namespace easel::source
