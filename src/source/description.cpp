#include "source/description.h"

#include <algorithm>

#include "core/option_names.h"
#include "plugin/builtins.h"

namespace easel::source {

const plugin::Param* Description::find_param(std::string_view name) const {
    const auto found = std::ranges::find(params, name, &plugin::Param::name);
    return found != params.end() ? &*found : nullptr;
}

std::vector<std::string> Description::param_names() const {
    std::vector<std::string> names(params.size());
    std::ranges::transform(params, names.begin(), &plugin::Param::name);
    return names;
}

Description describe(const plugin::Plan& plan) {
    Description description{.title = plan.settings.title,
                            .text = plan.settings.description,
                            .params = plan.params,
                            .reads_view = plan.reads_view(),
                            .reads_camera = plan.reads_camera(),
                            .reads_buttons = plan.reads(plugin::slot::buttons),
                            .reads_keys = plan.reads(plugin::slot::keys),
                            .view = plan.settings.view,
                            .square_pixels = plan.settings.square_pixels,
                            .camera = plan.settings.camera,
                            .specialize = plan.settings.specialize,
                            .follows_window = !plan.settings.resources[0].size,
                            .has_buffers = plan.resources.size() > 1 ||
                                           plan.any_step([](const plugin::Pass& pass, const plugin::Step& step) {
                                               return pass.is_call() && step.function.keeps_values();
                                           })};
    description.code_hash = plan.settings.code_hash;
    for (const plugin::Resource& resource : plan.resources) {
        if (resource.format.channels <= 4) description.pictures.push_back(resource.settings.name);
    }
    return description;
}

std::vector<std::string> guessed_controls(const std::vector<plugin::Param>& params, const engine::ParamValues& values) {
    std::vector<std::string> warnings;
    for (const plugin::Param& param : params) {
        if (!param.guessed || values.contains(param.name)) continue;
        if (const std::string_view builtin = plugin::likely_builtin(param); !builtin.empty()) {
            warnings.push_back(
                fmt::format("{0}: nothing sets the argument \"{1}\", so it is a control that starts at 1; if it is the "
                            "target's {2}, "
                            "use {3}, and otherwise {4}",
                            param.where.text(), param.name, builtin, plugin::arg_text(param.name, builtin),
                            option_text(Option::param, param.name)));
            continue;
        }
        warnings.push_back(fmt::format(
            "{}: nothing sets the argument \"{}\", so it is a control that starts at 1; use {}, add it to [params], or "
            "bind it to a built-in with {}",
            param.where.text(), param.name, option_text(Option::param, param.name),
            option_text(Option::arg, param.name)));
    }
    return warnings;
}

}  // namespace easel::source
