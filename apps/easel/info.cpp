#include <nlohmann/json.hpp>

#include "commands.h"
#include "compile/host_outline.h"
#include "core/files.h"
#include "core/text.h"
#include "engine/data_file.h"
#include "engine/gallery.h"
#include "settings_writer.h"

namespace easel::app {
namespace {

using Json = nlohmann::ordered_json;

std::string type_name(const plugin::Param& param) {
    const std::string scalar = param.is_bool ? "bool" : (is_float(param.scalar) ? "float" : "int");
    return param.initial.size() == 1 ? scalar : fmt::format("{}{}", scalar, param.initial.size());
}

Json describe_param(const plugin::Param& param, const engine::ParamValues& values) {
    const auto number = [&](double value) {
        return is_float(param.scalar) || std::abs(value) > 1e18 ? Json(value) : Json(std::llround(value));
    };
    const auto numbers = [&](const plugin::Numbers& value) {
        Json list;
        for (const double part : value) list.push_back(number(part));
        return value.size() == 1 ? list[0] : list;
    };
    Json json{{"name", param.name},
              {"type", type_name(param)},
              {"default", numbers(param.initial)},
              {"value", numbers(engine::value_of(param, values))},
              {"guessed", param.guessed}};
    for (const auto& [key, bound] : {std::pair{"min", param.min}, {"max", param.max}, {"step", param.step}}) {
        if (bound) json[key] = number(*bound);
    }
    for (const auto& [key, flag] : {std::pair{"log", param.log}, {"color", param.color}, {"trigger", param.trigger}}) {
        if (flag) json[key] = true;
    }
    if (!param.choices.empty()) json["choices"] = param.choices;
    if (!param.group.empty()) json["group"] = param.group;
    if (!param.help.empty()) json["help"] = param.help;
    return json;
}

/// In the order of the function's own arguments, then the constants.
Json describe_arguments(const plugin::Step& step) {
    Json all = Json::array();
    const auto add = [&](const plugin::Argument& argument) {
        const bool is_name = argument.binding.starts_with('"');
        all.push_back(
            {{"name", argument.name},
             {"type", argument.type.name},
             {"reason", argument.reason},
             {"binding", is_name ? argument.binding.substr(1, argument.binding.size() - 2) : argument.binding}});
    };
    for (const plugin::Variable& variable : step.function.arguments) {
        const auto passed = std::ranges::find(step.arguments, variable.name, &plugin::Argument::name);
        const bool is_uv = !variable.type.members.empty() && is_float(variable.type.members[0].scalar);
        add(passed != step.arguments.end()
                ? *passed
                : plugin::Argument{variable.name, variable.type, {}, {}, is_uv ? "uv" : "at", "built-in"});
    }
    for (const auto& constant : step.constants) add(constant.second);
    return all;
}

Json describe_passes(const engine::Engine& engine) {
    const plugin::Plan& plan = engine.plugin()->plan;
    Json passes = Json::array();
    for (std::size_t p = 0; p < plan.passes.size(); ++p) {
        const plugin::Pass& pass = plan.passes[p];
        Json kernels = Json::array();
        for (std::size_t s = 0; s < pass.steps.size(); ++s) {
            const plugin::Step& step = pass.steps[s];
            const plugin::Launch& launch = engine.schedule().launch(static_cast<int>(p), static_cast<int>(s));
            Json kernel{
                {"name", step.function.name},
                {"kind", step.function.is_call ? "call" : (step.function.is_kernel ? "kernel" : "pixel function")},
                {"where", step.function.where.text()},
                {"grid", launch.grid},
                {"block", launch.block},
                {"shared_bytes", launch.shared_bytes},
                {"arguments", describe_arguments(step)}};
            if (step.function.is_kernel) kernel["index"] = fmt::format("{}d", static_cast<int>(step.index));
            for (const char* key : {"grid", "block", "shared_bytes"}) {
                if (!step.takes_launch()) kernel.erase(key);
            }
            kernels.push_back(std::move(kernel));
        }
        passes.push_back({{"target", plan.resources[pass.target].settings.name},
                          {"once", pass.once},
                          {"kernels", std::move(kernels)}});
    }
    return passes;
}

Json describe_host_functions(const plugin::Code& code) {
    Json all = Json::array();
    if (code.language == plugin::Language::opencl) return all;
    const compile::HostOutline outline(compile::gather_sources(code));
    for (const compile::OutlinedFunction* function : outline.callable())
        all.push_back(
            {{"name", function->name}, {"parameters", function->parameters}, {"where", function->where.text()}});
    return all;
}

Json describe(const engine::Engine& engine, const engine::FrameInput& input) {
    const plugin::Plan& plan = engine.plugin()->plan;
    Json json{{"file", shown_path(plan.settings.file)},
              {"title", plan.settings.title},
              {"description", plan.settings.description},
              {"backend", backend::kind_names[static_cast<std::size_t>(engine.device().kind())]},
              {"device", engine.device().name()},
              {"params", Json::array()},
              {"buffers", Json::array()},
              {"passes", describe_passes(engine)},
              {"draws", Json::array()},
              {"host_functions", describe_host_functions(plan.settings.code)},
              {"guesses", plan.guesses},
              {"warnings", source::guessed_controls(plan.params, input.params)}};
    for (const plugin::Param& param : plan.params) json["params"].push_back(describe_param(param, input.params));
    for (std::size_t i = 0; i < plan.resources.size(); ++i) {
        const auto& [extent, dimensions, format] = engine.layout(static_cast<int>(i));
        std::vector size{extent.width, extent.height, extent.depth};
        size.resize(dimensions);
        const plugin::ResourceSettings& settings = plan.resources[i].settings;
        json["buffers"].push_back(
            {{"name", settings.name},
             {"role", std::array{"screen", "buffer", "input"}[static_cast<std::size_t>(settings.role)]},
             {"format", format.name()},
             {"size", size}});
    }
    for (std::size_t i = 0; i < plan.draws.size(); ++i) {
        const plugin::Draw& draw = plan.draws[i];
        Json described{{"kind", plan.settings.draws[i].primitive == Primitive::points ? "points" : "mesh"},
                       {"positions", plan.resources[draw.positions].settings.name}};
        if (draw.colors) described["colors"] = plan.resources[*draw.colors].settings.name;
        json["draws"].push_back(std::move(described));
    }
    for (const std::string& warning : engine.warnings()) json["warnings"].push_back(warning);
    const std::string failure = engine.specializing_failure();
    if (!failure.empty()) json["warnings"].push_back(failure);
    json["specialized"] = engine.wants_special(input) && failure.empty();
    return json;
}

std::string plain(const Json& value) { return value.is_string() ? value.get<std::string>() : value.dump(); }

std::string shape(const Json& sides) {
    std::vector<std::string> parts(sides.size());
    std::transform(sides.begin(), sides.end(), parts.begin(), plain);
    return join(parts, "x");
}

void print_kernel(const Json& pass, const Json& kernel) {
    fmt::print("\n{} {} ({}) -> {}{}\n", plain(kernel["kind"]), plain(kernel["name"]), plain(kernel["where"]),
               plain(pass["target"]), pass["once"] == true ? ", once" : "");
    if (kernel.contains("grid"))
        fmt::print("  launch: grid {}, block {}{}{}\n", shape(kernel["grid"]), shape(kernel["block"]),
                   kernel.contains("index") ? ", index " + plain(kernel["index"]) : "",
                   kernel["shared_bytes"] != 0 ? ", " + plain(kernel["shared_bytes"]) + " shared bytes" : "");
    for (const Json& argument : kernel["arguments"]) {
        const std::string binding = plain(argument["binding"]);
        fmt::print(
            "  {:32} {}\n", plain(argument["type"]) + " " + plain(argument["name"]),
            binding.empty() ? plain(argument["reason"]) : fmt::format("{} ({})", binding, plain(argument["reason"])));
    }
}

std::string host_functions_text(const Json& functions) {
    std::string text = functions.empty() ? "" : "\nhost functions that could be called:\n";
    for (const Json& function : functions)
        text += fmt::format("  {}({}), at {}\n", plain(function["name"]), plain(function["parameters"]),
                            plain(function["where"]));
    return text;
}

void print_text(const Json& info) {
    fmt::print("{} ({}), on {}{}\n\n", plain(info["title"]), plain(info["file"]), plain(info["device"]),
               info["specialized"] == true ? ", specialized" : "");
    for (const Json& buffer : info["buffers"])
        fmt::print("{:6} {:16} {} {}\n", plain(buffer["role"]), plain(buffer["name"]), shape(buffer["size"]),
                   plain(buffer["format"]));
    for (const Json& param : info["params"]) {
        const bool bounded = param.contains("min") || param.contains("max");
        const std::string range =
            param.contains("choices")
                ? ", of " + plain(param["choices"])
                : (bounded ? fmt::format(", from {} to {}", plain(param.value("min", Json("any"))),
                                         plain(param.value("max", Json("any"))))
                           : "");
        fmt::print("param  {:16} {} = {}{}\n", plain(param["name"]), plain(param["type"]), plain(param["value"]),
                   range);
    }
    for (const Json& pass : info["passes"]) {
        for (const Json& kernel : pass["kernels"]) print_kernel(pass, kernel);
    }
    if (!info["draws"].empty()) fmt::print("\n");
    for (const Json& draw : info["draws"]) {
        fmt::print("draw {} from {}{}\n", plain(draw["kind"]), plain(draw["positions"]),
                   draw.contains("colors") ? ", coloured by " + plain(draw["colors"]) : "");
    }
    fmt::print("{}", host_functions_text(info["host_functions"]));
    if (!info["guesses"].empty() || !info["warnings"].empty()) fmt::print("\n");
    for (const Json& guess : info["guesses"]) fmt::print("guess: {}\n", plain(guess));
    for (const Json& warning : info["warnings"]) fmt::print("warning: {}\n", plain(warning));
}

/// Paths are relative to a settings file, whose folder is known if the output goes to one. Otherwise empty.
fs::path output_folder() {
    std::error_code ignored;
    const fs::path output = fs::read_symlink("/proc/self/fd/1", ignored);
    return fs::is_regular_file(output, ignored) ? output.parent_path() : fs::path();
}

/// Code that compiles, but cannot run until it has settings, still gets a file to edit.
SharedPlugin prepare_or_outline(const Flags& options) {
    try {
        return prepare(options, plugin::ScreenStorage::exact);
    } catch (const UsageError&) {
        throw;
    } catch (const Error& error) {
        const SharedPlugin opened = open_plugin(options, plugin::ScreenStorage::exact);
        const plugin::Settings settings = engine::read_settings(opened->request());
        if (!settings.document.items.empty()) throw;
        const plugin::Signatures signatures = opened->device().compiler().read_signatures(
            compile::gather_sources(settings.code), plugin::named_functions(settings));
        fmt::print("{}", outline_text(settings, signatures, output_folder()));
        fail("{}\nThe settings that were written are an outline to complete.", error.what());
    }
}

/// A program that cannot run yet needs that list most.
SharedPlugin prepare_or_list(const Flags& options) {
    try {
        return prepare(options, plugin::ScreenStorage::exact);
    } catch (const Error&) {
        const fs::path file = engine::find_plugin(options.plugin);
        if (engine::is_data_file(file)) throw;
        plugin::Settings settings = plugin::read_settings(file);
        plugin::apply(overrides_of(options.overrides), settings);
        fmt::print("{}", host_functions_text(describe_host_functions(settings.code)));
        throw;
    }
}

}  // namespace

void print_info(const Flags& options, InfoStyle style) {
    const SharedPlugin opened =
        style == InfoStyle::toml
            ? prepare_or_outline(options)
            : (style == InfoStyle::json ? prepare(options, plugin::ScreenStorage::exact) : prepare_or_list(options));
    const source::PluginSource::Lease lease = watched_lease(*opened, exit_on_fault(options));
    engine::Engine& engine = *lease;
    const engine::FrameInput input = opened->input();
    if (style != InfoStyle::toml) engine.specialize(input);
    if (style == InfoStyle::toml) {
        fmt::print("{}", settings_text(engine, input, output_folder()));
    } else if (style == InfoStyle::json) {
        fmt::print("{}\n", describe(engine, input).dump(2, ' ', false, Json::error_handler_t::replace));
    } else {
        print_text(describe(engine, input));
    }
}

}  // namespace easel::app
