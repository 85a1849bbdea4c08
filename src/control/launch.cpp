#include "control/launch.h"

#include <algorithm>

#include "control/preset.h"
#include "core/text.h"
#include "engine/gallery.h"

namespace easel::control {
namespace {

void apply_set(const std::string& assignment, const plugin::Plan& plan, engine::FrameInput& input) {
    const plugin::Where flag{"--set"};
    const auto [name, text] = plugin::split_assignment(assignment, flag.source);
    if (const plugin::Param* param = plan.find_param(name)) {
        input.params[name] = param->parse(text, flag);
    } else if (name == "view" && plan.reads_view()) {
        input.view = plugin::read_view(plugin::flag_value(text, name, flag.source));
    } else {
        plugin::fail_at(flag, "there is no parameter \"{}\"; {}", name, suggest(name, plan.param_names()));
    }
}

}  // namespace

Launch open(const Options& options, plugin::Audience audience, std::optional<plugin::Language> language) {
    Launch launch{.request = {engine::find_plugin(options.plugin), options.overrides, audience}};
    launch.language = language ? *language : engine::read_settings(launch.request).code.language;
    launch.opened = backend::open_device(options.backend, launch.language, options.device);
    launch.loader = std::make_unique<engine::Loader>(launch.request, launch.opened.device->compiler());
    launch.input.time = launch.start_time = options.time.value_or(0);
    launch.input.dt = 1 / options.fps;
    return launch;
}

Launch prepare(const Options& options, plugin::Audience audience) {
    Launch launch = open(options, audience);
    launch.plugin = launch.loader->load();
    if (!options.preset.empty()) launch.warnings = apply_preset(options.preset, launch.plugin->plan, launch.input);
    for (const std::string& assignment : options.sets) apply_set(assignment, launch.plugin->plan, launch.input);
    return launch;
}

std::vector<std::string> guessed_controls(const plugin::Plan& plan, const engine::ParamValues& values) {
    std::vector<std::string> warnings;
    for (const plugin::Param& param : plan.params) {
        if (!param.guessed || values.contains(param.name)) continue;
        warnings.push_back(
            fmt::format("{0}: nothing sets the argument \"{1}\", so it is a control that starts at 1; use --set "
                        "{1}=VALUE, or add it to [params], or bind it, as in --arg {1}=width",
                        param.where.text(), param.name));
    }
    return warnings;
}

void report(const Launch& launch, const std::vector<std::string>& warnings) {
    const plugin::Plan& plan = launch.plugin->plan;
    if (!launch.opened.fallback_reason.empty())
        fmt::print(stderr, "note: running on the CPU, because {}\n", launch.opened.fallback_reason);
    for (const std::string& guess : plan.guesses) fmt::print(stderr, "note: {}\n", guess);
    for (const std::string& warning : guessed_controls(plan, launch.input.params))
        fmt::print(stderr, "warning: {}\n", warning);
    for (const std::string& warning : launch.warnings) fmt::print(stderr, "warning: {}\n", warning);
    for (const std::string& warning : warnings) fmt::print(stderr, "warning: {}\n", warning);
}

}  // namespace easel::control
