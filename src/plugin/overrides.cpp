#include "plugin/overrides.h"

#include <algorithm>
#include <ranges>

#include "core/files.h"

namespace easel::plugin {
namespace {

/// Declares an input, if there is neither an input nor a buffer of that name.
ResourceSettings& resource_named(Settings& settings, const std::string& name, const Where& where) {
    const auto found = std::ranges::find(settings.resources, name, &ResourceSettings::name);
    if (found != settings.resources.end() && found->role != Role::screen) return *found;
    check_new_name(settings, name, where);
    return settings.resources.emplace_back(ResourceSettings{.name = name, .role = Role::input, .where = where});
}

void set_input(const Overrides::Input& input, Settings& settings) {
    ResourceSettings& resource = resource_named(settings, input.name, input.where);
    resource.file = input.bound ? fs::path() : fs::absolute(input.file).lexically_normal();
    resource.bound = input.bound;
    if (!resource.bound) return;
    if (resource.role != Role::input)
        fail_at(input.where, "\"{}\" is a buffer, and only an input can be bound; write to it instead", input.name);
    resource.bound->format = resource.format.value_or(resource.bound->format);
}

void set_entry_points(const Overrides& overrides, Settings& settings) {
    std::vector<PassSettings>& passes = settings.passes;
    if (overrides.kernel || !overrides.calls.empty()) {
        const Where& where = overrides.kernel ? overrides.kernel->where : overrides.calls[0].where;
        if (overrides.kernel && !overrides.calls.empty()) fail_at(where, "give a kernel or a call, and not both");
        if (passes.size() > 1) {
            fail_at(where, "this plugin has {} passes, and one {} can only stand for one", passes.size(),
                    overrides.kernel ? "kernel" : "call");
        }
        passes[0].kernels_where = where;
        passes[0].kernels.clear();
        passes[0].calls.clear();
        if (overrides.kernel) passes[0].kernels = {overrides.kernel->text};
        if (!overrides.kernel) passes.assign(overrides.calls.size(), PassSettings(passes[0]));
        for (std::size_t i = 0; i < overrides.calls.size(); ++i) passes[i].calls = {overrides.calls[i].text};
    }
    for (const Value& init : std::views::reverse(overrides.inits)) {
        passes.insert(
            passes.begin(),
            {.where = settings.resources[0].where, .calls = {init.text}, .kernels_where = init.where, .once = true});
    }
    list_calls(settings);
}

}  // namespace

void apply(const Overrides& overrides, Settings& settings) {
    if (overrides.size) settings.resources[0].size = overrides.size;
    if (overrides.format) settings.resources[0].format = overrides.format;
    set_entry_points(overrides, settings);
    for (PassSettings& pass : settings.passes) {
        if (pass.target != "screen") continue;
        if (overrides.block) pass.block = overrides.block;
        if (overrides.grid) pass.grid = overrides.grid;
    }
    for (const Value& arg : overrides.args) {
        std::erase_if(settings.shared_args, [&](const Value& earlier) { return earlier.key == arg.key; });
        settings.shared_args.push_back(arg);
    }
    for (const auto& [name, keys] : overrides.resource_keys)
        change_resource(settings, resource_named(settings, name, keys[0].where), keys);
    for (const Overrides::Input& input : overrides.inputs) set_input(input, settings);
    change_display(settings, overrides.display_keys);
    settings.controls = overrides.controls;

    Code& code = settings.code;
    for (const fs::path& folder : overrides.include_folders)
        code.include_folders.push_back(fs::absolute(folder).lexically_normal());
    for (const std::string& define : overrides.defines) {
        const auto name_of = [](std::string_view text) { return text.substr(0, text.find('=')); };
        std::erase_if(code.defines, [&](const std::string& earlier) { return name_of(earlier) == name_of(define); });
        code.defines.push_back(define);
    }
    for (const Value& link : overrides.links) add_link(code, link.text, ".", link.where);
    code.debug = overrides.debug;
    settings.specialize = settings.specialize || overrides.specialize;
    settings.display.flip = settings.display.flip || overrides.flip;
}

}  // namespace easel::plugin
