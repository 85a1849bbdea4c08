#include "settings_writer.h"

#include <algorithm>

#include "core/files.h"
#include "core/text.h"
#include "plugin/binder.h"

namespace easel::app {
namespace {

using plugin::toml_quote;
using plugin::Value;

const Value* find(const Value* table, std::string_view key) {
    return table != nullptr ? plugin::find_arg(table->items, key) : nullptr;
}

/// A table's keys with their values as TOML: first as the user wrote them, then changed.
class Entries {
public:
    explicit Entries(const Value* written) {
        if (written == nullptr) return;
        for (const Value& item : written->items) set(item.key, item.toml());
    }

    void set(const std::string& key, const std::string& value) {
        const auto found = std::ranges::find(entries_, key, &Entry::first);
        (found != entries_.end() ? *found : entries_.emplace_back(key, "")).second = value;
    }

    void erase(std::string_view key) {
        std::erase_if(entries_, [&](const Entry& entry) { return entry.first == key; });
    }

    [[nodiscard]] std::string joined(std::string_view separator) const {
        std::vector<std::string> lines;
        lines.reserve(entries_.size());
        for (const auto& [key, value] : entries_)
            lines.push_back((contains(key, ":") ? toml_quote(key) : key) + " = " + value);
        return join(lines, separator);
    }

private:
    using Entry = std::pair<std::string, std::string>;
    std::vector<Entry> entries_;
};

std::string list_of(const std::vector<std::string>& items) {
    return items.size() == 1 ? items[0] : "[" + join(items) + "]";
}

std::string paths_of(const std::vector<fs::path>& paths, const fs::path& folder) {
    std::vector<std::string> items;
    items.reserve(paths.size());
    for (const fs::path& path : paths)
        items.push_back(toml_quote((folder.empty() ? path : path.lexically_proximate(folder)).string()));
    return list_of(items);
}

Entries top_level(const plugin::Settings& settings, const fs::path& folder) {
    Entries top(&settings.document);
    for (const char* section : {"params", "buffers", "inputs", "passes", "draws"}) top.erase(section);
    top.set("version", std::to_string(plugin::settings_version));
    top.set("source", paths_of(settings.code.files, folder));
    if (!settings.code.include_folders.empty()) top.set("include", paths_of(settings.code.include_folders, folder));
    std::vector<std::string> linked;
    linked.reserve(settings.code.linked_files.size() + settings.code.libraries.size());
    for (const fs::path& file : settings.code.linked_files) linked.push_back(paths_of({file}, folder));
    for (const fs::path library : settings.code.libraries)
        linked.push_back(library.is_absolute() ? paths_of({library}, folder) : toml_quote(library.string()));
    if (!linked.empty()) top.set("link", "[" + join(linked) + "]");
    std::vector<std::string> defines(settings.code.defines.size());
    std::ranges::transform(settings.code.defines, defines.begin(), toml_quote);
    if (!defines.empty()) top.set("defines", "[" + join(defines) + "]");
    if (settings.resources[0].size) top.set("size", settings.resources[0].size->toml());
    if (const auto& format = settings.resources[0].format) top.set("format", toml_quote(format->name()));
    top.set("flip", settings.display.flip ? "true" : "false");
    if (settings.specialize) top.set("specialize", "true");
    return top;
}

std::string param_line(const plugin::Param& param, const Value* written, const engine::ParamValues& values) {
    Entries entries(written != nullptr && written->kind == Value::Kind::table ? written : nullptr);
    const plugin::Numbers& value = engine::value_of(param, values);
    std::vector<std::string> numbers;
    for (const double number : value)
        numbers.push_back(
            Value{.kind = is_float(param.scalar) ? Value::Kind::real : Value::Kind::integer, .number = number}.toml());
    const bool is_word = !param.choices.empty() || (param.is_bool && value.size() == 1);
    entries.set("default", !is_word ? list_of(numbers)
                                    : (param.choices.empty() ? param.format(value) : toml_quote(param.format(value))));
    return fmt::format("{} = {{ {} }}\n", param.name, entries.joined(", "));
}

std::string resource_section(const plugin::Plan& plan, const plugin::Resource& resource, const fs::path& folder) {
    const plugin::ResourceSettings& settings = resource.settings;
    const char* group = settings.role == plugin::Role::input ? "inputs" : "buffers";
    const Value* written = find(find(&plan.settings.document, group), settings.name);
    Entries entries(written);
    if (!settings.file.empty()) {
        entries.set("file", paths_of({settings.file}, folder));
    } else if (resource.format.channels > 4) {
        entries.set("element_bytes", std::to_string(resource.format.element_bytes()));
    } else if (find(written, "element_bytes") == nullptr) {
        entries.set("format", toml_quote(resource.format.name()));
    }
    plan.for_each_step([&](const plugin::Pass&, const plugin::Step& step) {
        step.for_each_argument([&](const plugin::Argument& argument) {
            for (const plugin::Reference& use : argument.references) {
                if (&plan.resources[use.resource] == &resource && use.member.kind == plugin::MemberKind::texture &&
                    !settings.coordinates_given)
                    entries.set("coordinates", toml_quote("texels"));
            }
        });
    });
    return fmt::format("\n[{}.{}]\n{}\n", group, settings.name, entries.joined("\n"));
}

std::string pass_section(const engine::Engine& engine, std::size_t index) {
    const plugin::Plan& plan = engine.plugin()->plan;
    const plugin::Pass& pass = plan.passes[index];
    const plugin::PassSettings& settings = plan.settings.passes[index];
    const Value* passes = find(&plan.settings.document, "passes");
    const Value* written = nullptr;
    for (std::size_t i = 0; passes != nullptr && i < passes->items.size(); ++i) {
        if (settings.position == i) written = &passes->items[i];
    }
    Entries entries(written);
    Entries args(find(written, "args"));
    std::vector<std::string> kernels;
    for (const plugin::Step& step : pass.steps) {
        kernels.push_back(toml_quote(step.function.name));
        // Kernels of one pass share its args, so only the bindings that came from there suit them all.
        step.for_each_argument([&](const plugin::Argument& argument) {
            if (!argument.binding.empty() && (pass.steps.size() == 1 || argument.reason == "args"))
                args.set(argument.name, argument.binding);
        });
    }
    entries.erase(pass.is_call() ? "kernel" : "call");
    entries.set(pass.is_call() ? "call" : "kernel", list_of(kernels));
    if (pass.is_set_up()) entries.set("once", "true");
    if (!args.joined("").empty()) entries.set("args", "{ " + args.joined(", ") + " }");
    if (settings.block) entries.set("block", settings.block->toml());
    if (settings.grid) entries.set("grid", settings.grid->toml());
    const bool one_kernel = pass.steps.size() == 1 && pass.steps[0].function.is_kernel;
    if (one_kernel) entries.set("index", fmt::format("\"{}d\"", static_cast<int>(pass.steps[0].index)));
    const plugin::Dim3& block = engine.schedule().launch(static_cast<int>(index), 0).block;
    const std::string hint =
        one_kernel && !settings.block
            ? fmt::format("# block = [{}, {}]  # Chosen to divide the target, unless given.\n", block[0], block[1])
            : "";
    return fmt::format("\n[[passes]]\n{}\n{}", entries.joined("\n"), hint);
}

}  // namespace

std::string settings_text(const engine::Engine& engine, const engine::FrameInput& input, const fs::path& folder) {
    const plugin::Plan& plan = engine.plugin()->plan;
    const Value& document = plan.settings.document;
    Entries top = top_level(plan.settings, folder);
    top.set("format", toml_quote(plan.resources[0].format.name()));
    std::string text = top.joined("\n") + "\n";
    if (!plan.params.empty()) text += "\n[params]\n";
    for (const plugin::Param& param : plan.params)
        text += param_line(param, find(find(&document, "params"), param.name), input.params);
    for (const plugin::Resource& resource : std::span(plan.resources).subspan(1))
        text += resource_section(plan, resource, folder);
    for (std::size_t i = 0; i < plan.passes.size(); ++i) text += pass_section(engine, i);
    if (const Value* draws = find(&document, "draws")) {
        for (const Value& draw : draws->items) text += fmt::format("\n[[draws]]\n{}\n", Entries(&draw).joined("\n"));
    }
    return text;
}

std::string outline_text(const plugin::Settings& settings, const plugin::Signatures& signatures,
                         const fs::path& folder) {
    const auto listed = [](const std::vector<plugin::Variable>& variables) {
        std::string lines;
        for (const plugin::Variable& variable : variables)
            lines += fmt::format("#   {} {}\n", variable.type.name, variable.name);
        return lines;
    };
    std::string text = top_level(settings, folder).joined("\n") + "\n";
    if (!signatures.constants.empty())
        text += "\n# The __constant__ variables, which args can set too:\n" + listed(signatures.constants);
    const std::string_view lead = signatures.functions.size() == 1 ? "" : "# ";
    for (const plugin::Function& function : signatures.functions) {
        text += fmt::format("\n{0}[[passes]]\n{0}kernel = {1}\n{0}args = {{}}\n{2}", lead, toml_quote(function.name),
                            listed(function.arguments));
    }
    return text;
}

}  // namespace easel::app
