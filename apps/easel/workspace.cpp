#include "workspace.h"

#include <algorithm>

#include "core/files.h"
#include "core/text.h"
#include "easel/io.h"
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
      flags_(follows_fault_ ? recovery->flags(flags) : flags),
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
}

void Workspace::watch_plugin() {
    fault_watch_.emplace(plugin_->watched_engine(), faults_);
    plugin_->on_fault = [this](const engine::Fault& fault) {
        if (faults_.end_process) faults_.end_process(fault.what());
    };
    if (frames_) plugin_->edit([&](source::Controls& controls) { controls.last_frame = *frames_ - 1; });
}

void Workspace::show(detail::ViewerSetup setup) {
    const OutputRelay relay;
    watch_plugin();
    setup.source = plugin_;
    setup.log = relay.log();
    setup.fps = std::max(60.0, flags_.fps);
    control::Commands& commands = setup.commands;
    commands.open_demo = [this](control::Session& session, const std::string& name) { open(session, name); };
    commands.open_file = [this](control::Session& session, const fs::path& file) { return open_file(session, file); };
    commands.command_line = [this] { return command_line(); };
    commands.go_on = [this, go_on = commands.go_on](const control::Session& session, control::WindowPlace place,
                                                    const control::Preferences& preferences) {
        const bool is_opencl = plugin_->device().kind() == Backend::opencl;
        plugin_->get(saved_);
        if (recovery_ != nullptr)
            recovery_->save(flags_, is_opencl ? plugin::Language::opencl : plugin::Language::cuda, saved_, place,
                            preferences);
        return !go_on || go_on(session, place, preferences);
    };
    commands.finish = [this, asked = Flags{.save_preset = flags_.save_preset}] {
        if (const auto last = plugin_->plugin()) save_preset_if_asked(asked, last->plan, plugin_->input());
    };

    catch_requests_to_leave();
    Viewer viewer(std::move(setup));
    while (!asked_to_leave() && !viewer.wait_for(0.02)) continue;
    viewer.close();
}

void Workspace::open(control::Session& session, const std::string& plugin, const std::vector<std::string>& inputs) {
    const Flags flags = flags_for(flags_, plugin, inputs);
    // A file with a mistake in its settings still opens, so that a save can mend it.
    const plugin::Language language = language_guess(engine::find_plugin(plugin));
    SharedPlugin next = open_plugin(for_language(flags, language), storage_, language);
    session.clear();
    fault_watch_.reset();
    plugin_ = std::move(next);
    flags_ = flags;
    watch_plugin();
    session.add(plugin_);
    session.refresh();
}

std::string Workspace::open_file(control::Session& session, const fs::path& file) {
    const std::string extension = lowercase(file.extension().string());
    if (extension == ".toml" && source::is_preset(read_file(file))) return session.load_preset(file);
    if (extension != ".cu" && extension != ".cuh" && extension != ".cl" && extension != ".toml")
        return open_data(session, fs::absolute(file));
    open(session, fs::absolute(file));
    return "Opened " + file.filename().string();
}

std::string Workspace::open_data(control::Session& session, const fs::path& file) {
    const std::shared_ptr<const engine::CompiledPlugin> current = plugin_->plugin();
    if (const plugin::ResourceSettings* input = current ? first_input(current->plan.settings) : nullptr) {
        std::vector<std::string>& inputs = flags_.overrides.inputs;
        std::erase_if(inputs, [&](const std::string& earlier) { return earlier.starts_with(input->name + "="); });
        inputs.push_back(input->name + "=" + file.string());
        plugin_->set_inputs(overrides_of(flags_.overrides).inputs);
        return fmt::format("{} is now \"{}\"", file.filename().string(), input->name);
    }
    const ReadResult read = read_array(file);
    const std::string viewer =
        read.is_image ? "convolve" : (read.array.layout().dimensions == 3 ? "volume" : "heatmap");
    const plugin::Settings settings = plugin::read_settings(engine::find_plugin(viewer));
    open(session, viewer, {first_input(settings)->name + "=" + file.string()});
    return fmt::format("Opened {} in {}", file.filename().string(), settings.title);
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
