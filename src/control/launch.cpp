#include "control/launch.h"

#include <algorithm>

#include "backend/absent_gpu.h"
#include "control/preset.h"
#include "core/text.h"
#include "engine/gallery.h"
#include "engine/tuner.h"
#include "plugin/toml_table.h"

namespace easel::control {
namespace {

plugin::Orbit read_camera_flag(const std::string& text) {
    const plugin::Numbers n = plugin::as_numbers(plugin::flag_value(text, "camera", "--set"));
    if (!plugin::is_camera(n)) {
        plugin::fail_at(
            {"--set"},
            "camera must be the target's x,y,z, then a distance above 0, yaw, pitch, and a fov between 0 and 180");
    }
    return {{n[0], n[1], n[2]}, n[3], n[4], n[5], n[6]};
}

void apply_set(const std::string& assignment, const plugin::Plan& plan, engine::FrameInput& input) {
    const plugin::Where flag{"--set"};
    const auto [name, text] = plugin::split_assignment(assignment, flag.source);
    if (const plugin::Param* param = plan.find_param(name)) {
        input.params[name] = param->parse(text, flag);
    } else if (name == "view" && plan.reads_view()) {
        input.view = plugin::read_view(plugin::flag_value(text, name, flag.source));
    } else if (name == "camera" && plan.reads_camera()) {
        input.camera = read_camera_flag(text);
    } else {
        plugin::fail_at(flag, "there is no parameter \"{}\"; {}", name, suggest(name, plan.param_names()));
    }
}

void apply_flags(const Options& options, Launch& launch) {
    if (!options.preset.empty()) launch.warnings = apply_preset(options.preset, launch.plugin->plan, launch.input);
    for (const std::string& assignment : options.sets) apply_set(assignment, launch.plugin->plan, launch.input);
}

backend::Opened open_for_architecture(const Options& options, plugin::Language language) {
    if (options.backend != backend::Kind::automatic && options.backend != backend::Kind::cuda)
        fail<UsageError>("--arch names an NVIDIA GPU, so it needs --backend cuda");
    if (language != plugin::Language::cuda) fail<UsageError>("--arch is for CUDA C++, and this plugin is OpenCL C");
    return {backend::open_absent_gpu(*options.architecture), ""};
}

}  // namespace

std::vector<std::string> Unfinished::apply(const plugin::Plan& plan, engine::FrameInput& input) const {
    std::vector<std::string> warnings;
    const auto attempt = [&](const auto& action) {
        try {
            action();
        } catch (const Error& failure) {
            warnings.push_back(fmt::format("{}; that flag was left out", failure.what()));
        }
    };
    if (!preset.empty()) attempt([&] { warnings = apply_preset(preset, plan, input); });
    for (const std::string& assignment : sets) attempt([&] { apply_set(assignment, plan, input); });
    return warnings;
}

Launch open(const Options& options, plugin::ScreenStorage storage, std::optional<plugin::Language> language) {
    Launch launch{.request = {engine::find_plugin(options.plugin), options.overrides, storage}};
    launch.language = language ? *language : engine::read_settings(launch.request).code.language;
    launch.opened = options.architecture ? open_for_architecture(options, launch.language)
                                         : backend::open_device(options.backend, launch.language, options.device);
    launch.loader = std::make_unique<engine::Loader>(launch.request, launch.opened.device->compiler());
    launch.input.time = launch.start_time = options.time.value_or(0);
    launch.input.dt = 1 / options.fps;
    return launch;
}

Launch prepare(const Options& options, plugin::ScreenStorage storage) {
    Launch launch = open(options, storage);
    launch.tune = options.tune;
    launch.plugin = launch.loader->load();
    apply_flags(options, launch);
    return launch;
}

Launch prepare_or_wait(const Options& options, plugin::ScreenStorage storage) {
    Launch launch = open(options, storage, language_guess(engine::find_plugin(options.plugin)));
    launch.tune = options.tune;
    try {
        launch.plugin = launch.loader->load();
    } catch (const UsageError&) {
        throw;
    } catch (const Error& error) {
        launch.unfinished = {error.what(), options.preset, options.sets};
        return launch;
    }
    apply_flags(options, launch);
    return launch;
}

std::vector<std::string> guessed_controls(const plugin::Plan& plan, const engine::ParamValues& values) {
    std::vector<std::string> warnings;
    for (const plugin::Param& param : plan.params) {
        if (!param.guessed || values.contains(param.name)) continue;
        warnings.push_back(
            fmt::format("{0}: nothing sets the argument \"{1}\", so it is a control that starts at 1; use --set "
                        "{1}=VALUE, add it to [params], or bind it to a built-in with --arg {1}=NAME",
                        param.where.text(), param.name));
    }
    return warnings;
}

std::vector<std::string> changed_controls(const plugin::Plan& plan, const engine::FrameInput& input) {
    std::vector<std::string> assignments;
    for (const plugin::Param& param : plan.params) {
        const plugin::Numbers& value = engine::value_of(param, input.params);
        if (!param.trigger && value != param.initial) assignments.push_back(param.name + "=" + param.format(value));
    }
    const plugin::Param numbers;
    if (const auto& view = input.view; view && plan.reads_view())
        assignments.push_back("view=" + numbers.format({view->begin(), view->end()}));
    if (const auto& camera = input.camera; camera && plan.reads_camera()) {
        const auto [x, y, z] = camera->target;
        assignments.push_back("camera=" +
                              numbers.format({x, y, z, camera->distance, camera->yaw, camera->pitch, camera->fov}));
    }
    return assignments;
}

std::vector<std::string> notes_on(const Launch& launch, const plugin::Plan& plan, const engine::ParamValues& values,
                                  const std::vector<std::string>& warnings) {
    std::vector<std::string> notes;
    if (!launch.opened.fallback_reason.empty())
        notes.push_back("note: running on the CPU, because " + launch.opened.fallback_reason);
    for (const std::string& guess : plan.guesses) notes.push_back("note: " + guess);
    for (const std::vector<std::string>& group : {guessed_controls(plan, values), launch.warnings, warnings}) {
        for (const std::string& warning : group) notes.push_back("warning: " + warning);
    }
    return notes;
}

void report(const Launch& launch, const std::vector<std::string>& warnings) {
    for (const std::string& note : notes_on(launch, launch.plugin->plan, launch.input.params, warnings))
        fmt::print(stderr, "{}\n", note);
}

void tune_if_asked(const Launch& launch, engine::Engine& engine) {
    if (!launch.tune) return;
    for (const engine::Tuning& tuning : engine::tune(engine, launch.input))
        fmt::print(stderr, "tuning: {}\n", tuning.text());
}

plugin::Language language_guess(const std::filesystem::path& file) {
    try {
        return plugin::read_settings(file).code.language;
    } catch (const Error&) {
        return file.extension() == ".cl" ? plugin::Language::opencl : plugin::Language::cuda;
    }
}

Options for_language(Options options, plugin::Language language) {
    const bool for_opencl = options.backend == backend::Kind::opencl;
    if (options.backend != backend::Kind::automatic && for_opencl != (language == plugin::Language::opencl)) {
        options.backend = backend::Kind::automatic;
        options.device = 0;
    }
    return options;
}

}  // namespace easel::control
