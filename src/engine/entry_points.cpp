#include "engine/entry_points.h"

#include <algorithm>

#include "compile/link_errors.h"
#include "core/option_names.h"
#include "core/text.h"
#include "plugin/binder.h"

namespace easel::engine {
namespace {

using compile::HostOutline;
using compile::OutlinedFunction;
using Functions = std::vector<const OutlinedFunction*>;

std::vector<std::string> names_of(const Functions& functions) {
    std::vector<std::string> names(functions.size());
    std::ranges::transform(functions, names.begin(), &OutlinedFunction::name);
    return names;
}

bool is_reached(const OutlinedFunction& function, const compile::Words& words) {
    return words.contains(std::string(plugin::unqualified(function.name)));
}

/// What to call in place of a function that works with OpenGL.
std::string beneath(const OutlinedFunction& function, const HostOutline& outline) {
    const compile::Words reached = outline.reached_from({function.name});
    Functions found = outline.launchers();
    std::erase_if(found, [&](const OutlinedFunction* one) { return one == &function || !is_reached(*one, reached); });
    if (!found.empty())
        return fmt::format("call the function beneath it, with {}", option_text(Option::call, found[0]->name));
    std::vector<std::string> kernels;
    for (const std::string& word : reached) {
        const Functions named = outline.named(word);
        if (!named.empty() && named[0]->kind == OutlinedFunction::Kind::kernel) kernels.push_back(named[0]->name);
    }
    if (!kernels.empty())
        return fmt::format("name what it launches ({}) with {}, or as [[passes]]", join(kernels),
                           option_text(Option::kernel));
    return "call the function beneath it, which takes the device pointer";
}

std::string resolve_call(const std::string& name, const plugin::Where& where, const plugin::Code& code,
                         const HostOutline& outline) {
    const std::vector<std::string> known = names_of(outline.callable());
    if (name == "main")
        plugin::fail_at(where, "main is never called, as Easel has the window and the loop; {}", suggest("", known));
    Functions found = outline.named(name);
    if (found.empty()) {
        // A macro may define it, or a class.
        if (outline.mentions(name)) return name;
        plugin::fail_at(where, "there is no host function \"{}\" in the plugin's files{}", name,
                        known.empty() ? "" : "; " + suggest(name, known));
    }
    const auto is_host = [](const OutlinedFunction* one) { return one->kind == OutlinedFunction::Kind::host; };
    if (std::ranges::none_of(found, is_host))
        plugin::fail_at(where, "\"{}\" is device code, and only a host function can be called; name it with {}", name,
                        option_text(Option::kernel));
    std::erase_if(found, std::not_fn(is_host));
    const OutlinedFunction& function = *found[0];
    for (const OutlinedFunction* other : found) {
        const bool is_own = std::ranges::count(code.files, function.file) > 0;
        if (other->name == function.name && (other->file == function.file || is_own)) continue;
        plugin::fail_at(where, "\"{}\" could be {} at {}, or {} at {}", name, function.name, function.where.text(),
                        other->name, other->where.text());
    }
    const auto maps = [](const std::string& word) {
        return word == "cudaGraphicsMapResources" || word == "cudaGLMapBufferObject";
    };
    if (!function.gl_handle.empty() || std::ranges::any_of(function.words, maps)) {
        plugin::fail_at(function.where, "\"{}\" {}, and a plugin has none; {}", function.name,
                        function.gl_handle.empty() ? "maps an OpenGL object"
                                                   : fmt::format("takes an OpenGL handle ({})", function.gl_handle),
                        beneath(function, outline));
    }
    return function.name + name.substr(std::min(name.size(), name.find('<')));
}

void refuse_host_function(const std::string& name, const plugin::Where& where, const HostOutline& outline) {
    const Functions found = outline.named(name);
    // On the CPU, a plain function that returns a value will do as a pixel function.
    const auto is_host = [](const OutlinedFunction* one) {
        return one->kind == OutlinedFunction::Kind::host && (one->launches || one->returns_nothing);
    };
    if (!found.empty() && std::ranges::all_of(found, is_host))
        plugin::fail_at(where, "\"{}\" is a host function, and not a kernel; use {}", name,
                        option_text(Option::call, name));
}

bool names_nothing(const plugin::Settings& settings) {
    return std::ranges::count_if(settings.passes, &plugin::PassSettings::names_nothing) == 1;
}

}  // namespace

void resolve_calls(plugin::Settings& settings, const HostOutline& outline) {
    for (plugin::PassSettings& pass : settings.passes) {
        const plugin::Where where = pass.kernels_where.value_or(pass.where);
        for (const std::string& name : pass.kernels) refuse_host_function(name, where, outline);
        for (std::string& name : pass.calls) name = resolve_call(name, where, settings.code, outline);
    }
    plugin::list_calls(settings);
}

const OutlinedFunction* guess_call(const plugin::Settings& settings, const HostOutline& outline) {
    if (!names_nothing(settings) || plugin::find_arg(settings.document.items, "passes") != nullptr) return nullptr;
    Functions found = outline.launchers();
    std::erase_if(found,
                  [&](const OutlinedFunction* one) { return std::ranges::count(settings.code.calls, one->name) > 0; });
    return found.size() == 1 ? found[0] : nullptr;
}

std::string take_guess(plugin::Settings& settings, const OutlinedFunction& launcher) {
    std::ranges::find_if(settings.passes, &plugin::PassSettings::names_nothing)->calls = {launcher.name};
    plugin::list_calls(settings);
    return fmt::format(
        "\"{}\" is called for each frame, as the only host function that launches kernels and takes a pointer; {} "
        "chooses another",
        launcher.name, option_text(Option::call, "NAME"));
}

bool sets_constants(const plugin::Settings& settings, const HostOutline& outline) {
    const auto is_constant = [&](const std::string& name) {
        return outline.is_constant(std::string(plugin::unqualified(name)));
    };
    const auto names_one = [&](const std::vector<plugin::Value>& args) {
        return std::ranges::any_of(args, is_constant, &plugin::Value::key);
    };
    return std::ranges::any_of(settings.params, is_constant, &plugin::Param::name) || names_one(settings.shared_args) ||
           std::ranges::any_of(settings.passes, names_one, &plugin::PassSettings::args);
}

std::string advice_on_calls(const plugin::Settings& settings, const HostOutline& outline) {
    const std::vector<std::string> names = names_of(outline.launchers());
    if (!names_nothing(settings) || names.size() < 2) return "";
    return fmt::format("\nOr call one of the host functions that launch kernels ({}) with {}.", join(names),
                       option_text(Option::call, "NAME"));
}

std::vector<std::string> doubt_set_up(const plugin::Settings& settings, const HostOutline& outline) {
    if (settings.code.calls.empty()) return {};
    std::vector<std::string> warnings;
    for (const std::string& name : outline.set_only_by_main(settings.code.calls)) {
        warnings.push_back(fmt::format(
            "{}: \"{}\" seems to stay 0, as only main sets it, and main is never called; give it a value where it is "
            "declared, or in a function named with {}",
            outline.named("main")[0]->where.text(), name, option_text(Option::init, "NAME")));
    }
    if (std::ranges::any_of(settings.passes, &plugin::PassSettings::once)) return warnings;
    const compile::Words reached = outline.reached_from(settings.code.calls);
    for (const OutlinedFunction* function : outline.callable()) {
        const auto fills = [](const std::string& word) {
            return word.starts_with("cudaMalloc") || word.starts_with("cudaMemcpyToSymbol");
        };
        const auto is_shared = [&](const std::string& word) {
            return reached.contains(word) && outline.is_variable(word);
        };
        if (is_reached(*function, reached) || std::ranges::none_of(function->words, fills) ||
            std::ranges::none_of(function->words, is_shared) ||
            std::ranges::any_of(function->words, compile::is_gl_symbol))
            continue;
        warnings.push_back(fmt::format("{}: \"{}\" seems to set up what \"{}\" uses, and nothing calls it; use {}",
                                       function->where.text(), function->name, settings.code.calls[0],
                                       option_text(Option::init, function->name)));
    }
    return warnings;
}

}  // namespace easel::engine
