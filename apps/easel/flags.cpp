#include "flags.h"

#include "backend/absent_gpu.h"
#include "engine/gallery.h"
#include "engine/tuner.h"
#include "source/preset.h"

namespace easel::app {
namespace {

backend::Opened open_for_architecture(const Flags& flags, plugin::Language language) {
    if (flags.backend != backend::Kind::automatic && flags.backend != backend::Kind::cuda)
        fail<UsageError>("--arch names an NVIDIA GPU, so it needs --backend cuda");
    if (language != plugin::Language::cuda) fail<UsageError>("--arch is for CUDA C++, and this plugin is OpenCL C");
    return {backend::open_absent_gpu(*flags.architecture), ""};
}

/// `attempt` runs each change, and decides what becomes of its failure.
template <class Attempt>
void apply_controls(const Flags& flags, source::PluginSource& source, Attempt attempt) {
    source.set_up([flags, attempt](const plugin::Plan& plan, engine::FrameInput& input) {
        std::vector<std::string> warnings;
        const auto keep = [&](std::vector<std::string> more) { std::ranges::move(more, std::back_inserter(warnings)); };
        if (!flags.state.empty()) keep(source::StateFile(flags.state).apply_controls(source::describe(plan), input));
        if (!flags.preset.empty())
            attempt(warnings, [&] { keep(source::apply_preset(flags.preset, source::describe(plan), input)); });
        for (const std::string& assignment : flags.sets) attempt(warnings, [&] { apply_set(assignment, plan, input); });
        return warnings;
    });
}

void insist(std::vector<std::string>& /*warnings*/, const std::function<void()>& change) { change(); }

void warn_on_failure(std::vector<std::string>& warnings, const std::function<void()>& change) {
    try {
        change();
    } catch (const Error& failure) {
        warnings.push_back(fmt::format("{}; that flag was left out", failure.what()));
    }
}

}  // namespace

SharedPlugin open_plugin(const Flags& flags, plugin::ScreenStorage storage, std::optional<plugin::Language> language) {
    engine::Request request{engine::find_plugin(flags.plugin), overrides_of(flags.overrides), storage};
    std::vector<std::string>& controls = request.overrides.controls;
    if (!flags.preset.empty()) controls = source::params_of_preset(flags.preset);
    if (!flags.state.empty())
        std::ranges::move(source::StateFile(flags.state).param_names(), std::back_inserter(controls));
    for (const std::string& text : flags.sets) controls.push_back(text.substr(0, text.find('=')));
    for (const std::string& text : flags.sweeps) controls.push_back(text.substr(0, text.find('=')));
    if (!language) language = engine::requested_language(request);
    backend::Opened opened = flags.architecture ? open_for_architecture(flags, *language)
                                                : backend::open_device(flags.backend, *language, flags.device);
    return std::make_shared<source::PluginSource>(
        std::move(request), std::move(opened),
        source::PluginSource::Options{.input = {.time = flags.time.value_or(0)}, .fps = flags.fps});
}

SharedPlugin prepare(const Flags& flags, plugin::ScreenStorage storage) {
    SharedPlugin opened = open_plugin(flags, storage);
    opened->load();
    if (!flags.state.empty() || !flags.save_state.empty()) source::require_savable(opened->plugin()->plan);
    apply_controls(flags, *opened, insist);
    return opened;
}

SharedPlugin prepare_or_wait(const Flags& flags, plugin::ScreenStorage storage) {
    if (!flags.state.empty() || !flags.save_state.empty()) return prepare(flags, storage);
    SharedPlugin opened = open_plugin(flags, storage, language_guess(engine::find_plugin(flags.plugin)));
    try {
        opened->load();
    } catch (const UsageError&) {
        throw;
    } catch (const Error&) {
        apply_controls(flags, *opened, warn_on_failure);
        return opened;
    }
    apply_controls(flags, *opened, insist);
    return opened;
}

Flags with_state_clock(Flags flags) {
    if (flags.state.empty()) return flags;
    const source::RunPosition position = source::StateFile(flags.state).position();
    if (flags.time && *flags.time != position.start_time) {
        fail<UsageError>("--time: the run in {} started at {}, and goes on from its own time; leave the flag out",
                         flags.state, position.start_time);
    }
    if (!flags.fps_given) flags.fps = position.fps;
    flags.time = position.start_time_at(flags.fps);
    return flags;
}

void report(const source::PluginSource& plugin) {
    for (const std::string& note : plugin.notes()) fmt::print(stderr, "{}\n", note);
}

void tune_if_asked(const Flags& flags, engine::Engine& engine, const engine::FrameInput& input) {
    if (!flags.tune) return;
    for (const std::string& line : engine::tune_and_report(engine, input)) fmt::print(stderr, "tuning: {}\n", line);
}

void save_preset_if_asked(const Flags& flags, const plugin::Plan& plan, const engine::FrameInput& input) {
    if (flags.save_preset.empty()) return;
    try {
        source::save_preset(flags.save_preset, source::describe(plan), input);
    } catch (const Error& error) {
        fail("{}. The preset would have been:\n{}", error.what(), source::preset_text(source::describe(plan), input));
    }
}

plugin::Language language_guess(const std::filesystem::path& file) {
    try {
        return plugin::read_settings(file).code.language;
    } catch (const Error&) {
        return file.extension() == ".cl" ? plugin::Language::opencl : plugin::Language::cuda;
    }
}

Flags for_language(Flags flags, plugin::Language language) {
    const bool for_opencl = flags.backend == backend::Kind::opencl;
    if (flags.backend != backend::Kind::automatic && for_opencl != (language == plugin::Language::opencl)) {
        flags.backend = backend::Kind::automatic;
        flags.device = 0;
    }
    return flags;
}

Flags flags_for(const Flags& earlier, const std::string& plugin, const std::vector<std::string>& inputs) {
    Flags flags{.plugin = plugin,
                .backend = earlier.backend,
                .device = earlier.device,
                .fps = earlier.fps,
                .timeout_s = earlier.timeout_s,
                .from_command_line = false};
    flags.overrides.inputs = inputs;
    flags.overrides.debug = earlier.overrides.debug;
    return flags;
}

}  // namespace easel::app
