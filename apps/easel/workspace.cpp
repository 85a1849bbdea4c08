#include "workspace.h"

#include <algorithm>

#include "control/problem.h"
#include "control/recent_files.h"
#include "core/files.h"
#include "core/text.h"
#include "engine/data_file.h"
#include "engine/gallery.h"
#include "source/preset.h"
#include "supervisor.h"

namespace easel::app {
namespace {

/// The resource that a data file would replace, or null.
const plugin::ResourceSettings* first_input(const plugin::Settings& settings) {
    const auto found = std::ranges::find_if(
        settings.resources, [](const plugin::ResourceSettings& resource) { return !resource.file.empty(); });
    return found == settings.resources.end() ? nullptr : &*found;
}

}  // namespace

Workspace::Workspace(const Flags& flags, plugin::ScreenStorage storage, FaultPolicy faults, RecoveryState* recovery,
                     bool waits_for_save)
    : follows_fault_(recovery != nullptr && !recovery->fault().empty()),
      frames_(flags.frames),
      flags_(with_state_clock(follows_fault_ ? recovery->flags(flags) : flags)),
      storage_(storage),
      faults_(std::move(faults)),
      recovery_(recovery) {
    if (follows_fault_) {
        plugin_ = recovery->resume(flags_, storage);
        return;
    }
    plugin_ = waits_for_save ? prepare_or_wait(flags_, storage) : prepare(flags_, storage);
    plugin_->edit([&](source::Controls& controls) {
        controls.rate = flags_.rate;
        controls.until = flags_.until;
    });
    if (flags_.tune) plugin_->tune();
    if (flags_.state.empty()) return;
    const FaultWatch watch(plugin_->watched_engine(), faults_);
    for (const std::string& warning : plugin_->load_state(flags_.state, source::PluginSource::StateControls::kept))
        fmt::print(stderr, "warning: {}\n", warning);
}

void Workspace::watch_plugin() {
    fault_watch_.emplace(plugin_->watched_engine(), faults_);
    plugin_->on_fault = [this](const engine::Fault& fault) {
        if (faults_.end_process) faults_.end_process(fault.what());
    };
    const std::int64_t done = plugin_->frames_run();
    if (frames_)
        plugin_->edit([&](source::Controls& controls) {
            controls.last_frame = done + *frames_ - 1;
            controls.playing = true;
        });
    state_keeper_.emplace(plugin_, flags_, recovery_ != nullptr ? recovery_->folder() : fs::path());
}

void Workspace::finish(const std::string& preset) {
    const auto save_preset = [&] {
        if (const auto last = plugin_->plugin())
            save_preset_if_asked({.save_preset = preset}, last->plan, plugin_->input());
    };
    try {
        if (!flags_.save_state.empty()) take_time_to_leave();
        if (state_keeper_) state_keeper_->finish();
    } catch (const Error&) {
        save_preset();
        throw;
    }
    save_preset();
}

void Workspace::show(detail::ViewerSetup setup) {
    const OutputRelay relay;
    watch_plugin();
    // What a browser opens is an upload, which ends with the server.
    remembers_files_ = !frames_ && setup.kind != ViewerKind::browser;
    setup.source = plugin_;
    setup.log = relay.log();
    setup.fps = std::max(60.0, flags_.fps);
    control::Commands& commands = setup.commands;
    commands.open_demo = [this](control::Session& session, const std::string& name) { return open(session, name); };
    commands.open_file = [this](control::Session& session, const fs::path& file) { return open_file(session, file); };
    commands.drop_file = [this](control::Session& session, const fs::path& file) { return drop_file(session, file); };
    commands.kept = [this] { return kept_.summaries(); };
    commands.go_back = [this](control::Session& session, std::size_t index) {
        // Back again then goes further back, and comes round to this one in the end.
        return go_back(session, index, index == 0 ? KeptPlugins::Turn::last : KeptPlugins::Turn::next);
    };
    commands.close_kept = [this](control::Session& session, std::size_t index) { close_kept(session, index); };
    commands.command_line = [this] { return command_line(); };
    commands.go_on = [this, go_on = commands.go_on](const control::Session& session, control::WindowPlace place,
                                                    const control::Preferences& preferences) {
        const bool is_opencl = plugin_->device().kind() == Backend::opencl;
        plugin_->get(saved_);
        if (recovery_ != nullptr)
            recovery_->save(flags_, is_opencl ? plugin::Language::opencl : plugin::Language::cuda, saved_, place,
                            preferences, session.status().last_state);
        return !go_on || go_on(session, place, preferences);
    };
    commands.finish = [this, preset = flags_.save_preset] { finish(preset); };

    catch_requests_to_leave();
    Viewer viewer(std::move(setup));
    while (!asked_to_leave() && !viewer.wait_for(0.02)) continue;
    viewer.close();
}

std::string Workspace::exchange(control::Session& session, KeptPlugins::Kept next, KeptPlugins::Turn turn) {
    const bool is_worth_keeping = session.is_loaded();
    KeptPlugins::Kept left{.plugin = plugin_,
                           .flags = flags_,

                           .viewpoint = session.viewpoint(),
                           .summary = {session.title()},
                           .shown_ms = shown_before_ms_ + since_shown_.lap_ms()};
    session.set_playing(false);
    session.clear();
    std::vector<std::string> lines;
    try {
        if (state_keeper_) state_keeper_->finish();
    } catch (const Error& error) {
        lines.push_back(fmt::format("the state of {} was not saved: {}", left.summary.title, error.what()));
    }
    try {
        if (is_worth_keeping) {
            left.summary.frame = plugin_->input().frame;
            left.summary.held_bytes = held_bytes(*plugin_);
            kept_.add(left, turn);
            std::ranges::move(kept_.close_excess(), std::back_inserter(lines));
        }
    } catch (const Error& error) {
        lines.push_back(fmt::format("{} could not be kept: {}", left.summary.title, error.what()));
    }
    fault_watch_.reset();
    plugin_ = std::move(next.plugin);
    flags_ = std::move(next.flags);
    shown_before_ms_ = next.shown_ms;
    watch_plugin();
    session.add(plugin_);
    session.refresh();
    session.return_to(std::move(next.viewpoint));
    for (const std::string& line : lines) session.log().add_message("note: " + line);
    return join(lines, "\n");
}

std::string Workspace::go_back(control::Session& session, std::size_t index, KeptPlugins::Turn turn) {
    KeptPlugins::Kept kept = kept_.take(index);
    const std::string done = fmt::format("Back in {}, paused at frame {}", kept.summary.title, kept.summary.frame);
    return std::string(trim(done + "\n" + exchange(session, std::move(kept), turn)));
}

void Workspace::close_kept(control::Session& session, std::size_t index) {
    kept_.take(index);
    const std::optional<control::Problem> problem = control::problem_of(session.status(), session.controls());
    if (problem && problem->lacks_memory) plugin_->set_inputs(overrides_of(flags_.overrides).inputs);
}

std::string Workspace::open(control::Session& session, const std::string& plugin) {
    const fs::path file = engine::find_plugin(plugin);
    // To open the one that is open starts it afresh.
    if (const std::optional<std::size_t> index = kept_.find(file); index && file != plugin_->request().file)
        return go_back(session, *index, KeptPlugins::Turn::next);
    const Flags flags = flags_for(flags_, plugin, {});
    // A file with a mistake in its settings still opens, so that a save can mend it.
    const plugin::Language language = language_guess(file);
    const bool keeps = session.is_loaded();
    const std::string news = exchange(session, {open_plugin(for_language(flags, language), storage_, language), flags},
                                      KeptPlugins::Turn::next);
    return news.empty() && keeps ? "Back returns to " + kept_.summaries()[0].title : news;
}

std::string Workspace::open_file(control::Session& session, const fs::path& file) {
    if (lowercase(file.extension().string()) == ".toml" && source::is_preset(read_file(file)))
        return session.load_preset(file);
    if (source::is_state_file(file)) return session.load_state(file);
    const fs::path full = fs::absolute(file).lexically_normal();
    const std::string done = "Opened " + file.filename().string();
    const std::string news = open(session, full);
    if (remembers_files_) control::add_recent_file(full);
    return news.empty() ? done : done + "\n" + news;
}

std::string Workspace::drop_file(control::Session& session, const fs::path& file) {
    const std::shared_ptr<const engine::CompiledPlugin> current = plugin_->plugin();
    const plugin::ResourceSettings* input = current ? first_input(current->plan.settings) : nullptr;
    if (input == nullptr || !engine::is_data_file(file) || engine::is_data_file(plugin_->request().file) ||
        source::is_state_file(file))
        return open_file(session, file);
    const fs::path full = fs::absolute(file).lexically_normal();
    std::vector<std::string>& inputs = flags_.overrides.inputs;
    std::erase_if(inputs, [&](const std::string& earlier) { return earlier.starts_with(input->name + "="); });
    inputs.push_back(input->name + "=" + full.string());
    plugin_->set_inputs(overrides_of(flags_.overrides).inputs);
    return fmt::format("{} is now \"{}\"", file.filename().string(), input->name);
}

std::string Workspace::command_line() const {
    std::vector<std::string> words{"easel", flags_.plugin};
    const auto add = [&](const char* flag, const std::string& value) {
        if (!value.empty()) words.insert(words.end(), {flag, value});
    };
    const SettingFlags& overrides = flags_.overrides;
    std::ranges::copy(overrides.files, std::back_inserter(words));
    if (flags_.backend != backend::Kind::automatic)
        add("--backend", std::string(backend::kind_names[static_cast<std::size_t>(plugin_->device().kind())]));
    add("--size", overrides.size);
    add("--kernel", overrides.kernel);
    for (const std::string& name : overrides.inits) add("--init", name);
    for (const std::string& name : overrides.calls) add("--call", name);
    for (const std::string& name : overrides.libraries) add("-l", name);
    add("--format", overrides.format);
    add("--range", overrides.range);
    add("--colormap", overrides.colormap);
    for (const auto& [flag, value] : figure_flags(overrides)) {
        words.push_back(flag);
        if (!value.empty()) words.push_back(value);
    }
    for (const std::string& measure : overrides.measures) add("--measure", measure);
    add("--block", overrides.block);
    add("--grid", overrides.grid);
    for (const std::string& arg : overrides.args) add("--arg", arg);
    for (const std::string& input : overrides.inputs) add("--input", input);
    for (const std::string& folder : overrides.include_folders) add("-I", folder);
    for (const std::string& define : overrides.defines) add("-D", define);
    if (overrides.flip) words.emplace_back("--flip");
    if (saved_.input.specialize.value_or(overrides.specialize)) words.emplace_back("--specialize");
    if (flags_.fps != Flags{}.fps) add("--fps", fmt::format("{}", flags_.fps));
    if (saved_.rate) add("--rate", saved_.rate->text());
    if (saved_.until) add("--until", std::to_string(*saved_.until));
    if (const auto current = plugin_->plugin()) {
        for (const std::string& assignment : changed_controls(current->plan, plugin_->input()))
            add("--set", assignment);
    }
    std::ranges::transform(words, words.begin(), shell_quote);
    return join(words, " ");
}

}  // namespace easel::app
