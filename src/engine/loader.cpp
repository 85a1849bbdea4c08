#include "engine/loader.h"

namespace easel::engine {

plugin::Settings read_settings(const Request& request) {
    plugin::Settings settings = plugin::read_settings(request.file);
    plugin::apply(request.overrides, settings);
    return settings;
}

std::shared_ptr<const Plugin> load_plugin(const Request& request, const compile::Compiler& compiler) {
    plugin::Settings settings = read_settings(request);
    for (const plugin::ResourceSettings& resource : settings.resources) {
        if (resource.role == plugin::Role::input || !resource.file.empty())
            plugin::fail_at(resource.where, "this release reads no input files");
    }
    const compile::Sources sources = compile::gather_sources(settings.code);
    const plugin::Signatures signatures = compiler.probe(sources, plugin::named_functions(settings));
    auto loaded = std::make_shared<Plugin>();
    loaded->plan = plugin::make_plan(std::move(settings), signatures, {}, request.audience);
    loaded->binary = compiler.build(sources, loaded->plan.exports);
    return loaded;
}

}  // namespace easel::engine
