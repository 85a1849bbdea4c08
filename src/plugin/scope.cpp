#include "plugin/scope.h"

#include <algorithm>

#include "core/text.h"
#include "plugin/builtins.h"

namespace easel::plugin {
namespace {

Formulas component(const Formulas& whole, std::string_view name, std::string_view part, const Where& where) {
    if (part.empty()) return whole;
    for (const std::string_view letters : {"xyzw", "rgba"}) {
        if (const std::size_t at = letters.find(part); part.size() == 1 && at < whole.size()) return {whole[at]};
    }
    fail_at(where, "\"{}\" has no \"{}\"; it has {} components, named from x, y, z, w", name, part, whole.size());
}

}  // namespace

Scope::Scope(Plan& plan, const FileLayouts& files) : plan_(plan), files_(files) {
    for (Param& param : std::exchange(plan.params, {})) declare(std::move(param));
    for (const ResourceSettings& settings : plan.settings.resources) {
        plan.resources.push_back({.settings = settings, .slot = plan.slot_count});
        plan.slot_count += 4;
    }
    for (std::size_t i = 0; i < plan.resources.size(); ++i) resolve_size(static_cast<int>(i));
}

void Scope::declare(Param param) {
    param.slot = plan_.slot_count;
    plan_.slot_count += static_cast<int>(param.initial.size());
    plan_.params.push_back(std::move(param));
}

Formulas Scope::use(const Param& param) {
    used_.insert(param.name);
    Formulas components;
    for (std::size_t i = 0; i < param.initial.size(); ++i)
        components.push_back(Formula::slot(param.slot + static_cast<int>(i)));
    return components;
}

Formulas Scope::compile(const Value& value) {
    return compile_value(value,
                         [&](std::string_view name, const Where& where) { return resolve(name, where, nullptr); });
}

Formulas Scope::compile(const Value& value, const Resource& target) {
    return compile_value(value,
                         [&](std::string_view name, const Where& where) { return resolve(name, where, &target); });
}

Formulas Scope::resolve(std::string_view name, const Where& where, const Resource* target) {
    const std::size_t dot = name.find('.');
    const std::string_view base = name.substr(0, dot);
    const std::string_view part = dot == std::string_view::npos ? "" : name.substr(dot + 1);
    if (const Param* param = plan_.find_param(base)) return component(use(*param), base, part, where);
    if (const std::optional<int> resource = plan_.find_resource(base)) return resolve_extent(*resource, part, where);
    if (const std::string builtin = builtin_name(base); target != nullptr && !builtin.empty()) {
        Formulas value = builtin_value(builtin, *target);
        if (builtin == "camera" && part == "to_world") return {value.begin(), value.begin() + 16};
        if (builtin == "camera" && part == "position") return {value[3], value[7], value[11]};
        if (builtin == "camera" && part == "fov") return {value[16]};
        return component(value, base, part, where);
    }
    if (base == "at" || base == "uv") {
        fail_at(where, "\"{}\" is only a whole argument of a pixel function, such as `int2 at` or `float2 uv`", base);
    }
    std::vector<std::string> known = target != nullptr ? builtin_names() : std::vector<std::string>{};
    for (const Param& param : plan_.params) known.push_back(param.name);
    for (const Resource& resource : plan_.resources) known.push_back(resource.settings.name);
    fail_at(where, "unknown name \"{}\"; {}", base, suggest(base, known));
}

Formulas Scope::resolve_extent(int resource, std::string_view part, const Where& where) {
    resolve_size(resource);
    const Resource& found = plan_.resources[resource];
    const std::vector<std::string> parts{"width", "height", "depth", "size", "count", "pitch"};
    if (std::ranges::count(parts, part) == 0) {
        fail_at(where, "a number is needed here, such as \"{}.width\"; {}", found.settings.name, suggest(part, parts));
    }
    Formulas value = builtin_value(std::string(part), found);
    if (part == "size") value.resize(found.size.size());
    return value;
}

void Scope::resolve_size(int index) {
    Resource& resource = plan_.resources[index];
    const ResourceSettings& settings = resource.settings;
    if (!resource.size.empty()) return;
    const Where& where = settings.size ? settings.size->where : settings.where;
    if (!sizing_.insert(index).second) fail_at(where, "the size of \"{}\" depends on itself", settings.name);

    Formulas size;
    if (const auto file = files_.find(settings.name); file != files_.end()) {
        const Extent extent = file->second.layout.extent;
        for (const int side : {extent.width, extent.height, extent.depth}) size.emplace_back(side);
        size.resize(file->second.layout.dimensions);
    } else if (settings.size) {
        size = compile(*settings.size);
    } else if (settings.role == Role::screen) {
        size = {Formula::slot(slot::window), Formula::slot(slot::window + 1)};
    } else {
        size = resolve_extent(0, "size", where);
    }
    const std::size_t most = settings.role == Role::screen ? 2 : 3;
    if (size.empty() || size.size() > most) {
        fail_at(where, "the size of \"{}\" has {} numbers; it may have 1 to {}", settings.name, size.size(), most);
    }
    if (settings.role == Role::screen) size.resize(2, 1);
    resource.size = std::move(size);
    plan_.sizing_order.push_back(index);
}

}  // namespace easel::plugin
