#include "control/launch.h"

#include <algorithm>

#include "core/text.h"
#include "engine/gallery.h"

namespace easel::control {
namespace {

void apply_set(const std::string& assignment, const plugin::Plan& plan, engine::FrameInput& input) {
    const plugin::Where flag{"--set"};
    const auto [name, text] = plugin::split_assignment(assignment, flag.source);
    if (const plugin::Param* param = plan.find_param(name)) {
        input.params[name] = param->parse(text, flag);
    } else if (name == "view" && plan.reads(plugin::slot::view, 4)) {
        input.view = plugin::read_view(plugin::flag_value(text, name, flag.source));
    } else {
        std::vector<std::string> names(plan.params.size());
        std::ranges::transform(plan.params, names.begin(), &plugin::Param::name);
        plugin::fail_at(flag, "there is no parameter \"{}\"; {}", name, suggest(name, names));
    }
}

}  // namespace

Launch prepare(const Options& options, plugin::Audience audience) {
    Launch launch{.request = {engine::find_plugin(options.plugin), options.overrides, audience}};
    launch.opened =
        backend::open_device(options.backend, engine::read_settings(launch.request).code.language, options.device);
    launch.plugin = engine::load_plugin(launch.request, launch.opened.device->compiler());
    launch.input.time = options.time.value_or(0);
    launch.input.dt = 1 / options.fps;
    for (const std::string& assignment : options.sets) apply_set(assignment, launch.plugin->plan, launch.input);
    return launch;
}

std::vector<std::string> guessed_controls(const plugin::Plan& plan, const engine::ParamValues& values) {
    std::vector<std::string> warnings;
    for (const plugin::Param& param : plan.params) {
        if (!param.guessed || values.contains(param.name)) continue;
        warnings.push_back(
            fmt::format("{0}: nothing sets the argument \"{1}\", so it is a control that starts at 1; use --set "
                        "{1}=VALUE, or add it to [params]",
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
    for (const std::string& warning : warnings) fmt::print(stderr, "warning: {}\n", warning);
}

}  // namespace easel::control
