#include "plugin/doubts.h"

#include <algorithm>
#include <set>

#include "core/option_names.h"
#include "core/text.h"
#include "plugin/binder.h"
#include "plugin/builtins.h"

namespace easel::plugin {
namespace {

void add_once(std::vector<std::string>& lines, std::string line) {
    if (std::ranges::count(lines, line) == 0) lines.push_back(std::move(line));
}

/// As a line's `float width` is.
bool is_lone_real_side(const Argument& argument, const Step& step) {
    const auto is_side = [](const Argument& one) { return is_one_of(one.builtin, {"width", "height"}); };
    const auto is_real_side = [&](const Argument& one) { return is_side(one) && is_float(one.type.members[0].scalar); };
    return is_real_side(argument) && std::ranges::count_if(step.arguments, is_real_side) == 1;
}

/// Code that was not written for Easel has its own uses for short names and everyday words.
void doubt_builtins(Plan& plan, const Pass& pass, const Step& step) {
    const bool has_settings = plan.settings.has_own_keys;
    for (const Argument& argument : step.arguments) {
        if (argument.builtin.empty()) continue;
        const std::string cure = option_text(Option::param, argument.name);
        const auto is_twin = [&](const Argument& other) { return other.builtin == argument.builtin; };
        if (argument.builtin == "iteration" && !pass.repeat.reads(0, plan.slot_count) && pass.repeat({}) <= 1) {
            add_once(plan.warnings,
                     fmt::format("{}: \"{}\" gets the built-in iteration, which is always 0 in a pass with no repeat; "
                                 "{} gives it a value",
                                 step.function.where.text(), argument.name, cure));
        } else if (argument.name.size() == 1 && std::ranges::count_if(step.arguments, is_twin) > 1) {
            add_once(plan.warnings,
                     fmt::format("{}: \"{}\" gets the built-in {}, as another argument does; {} gives it its own value",
                                 step.function.where.text(), argument.name, argument.builtin, cure));
        } else if (is_lone_real_side(argument, step) && !has_settings) {
            add_once(plan.guesses, fmt::format("{}: \"{}\" is taken as the target's {}; {} gives it another value",
                                               step.function.name, argument.name, argument.builtin,
                                               arg_text(argument.name, "VALUE")));
        } else if (argument.name.size() == 1 || argument.builtin == "count" ||
                   (!has_settings && is_one_of(argument.builtin, {"dt", "pitch", "sample", "keys"}))) {
            add_once(plan.guesses, fmt::format("{}: \"{}\" is taken as the built-in {}; {} makes it a control",
                                               step.function.name, argument.name, argument.builtin, cure));
        }
    }
}

void doubt_coordinates(Plan& plan, const Step& step) {
    // OpenCL code that declares its own sampler has chosen for itself.
    const auto is_sampler = [](const Argument& argument) {
        return std::ranges::count(argument.type.members, MemberKind::sampler, &Member::kind) > 0;
    };
    if (plan.settings.code.language == Language::opencl && std::ranges::none_of(step.arguments, is_sampler)) return;
    step.for_each_argument([&](const Argument& argument) {
        for (const Reference& reference : argument.references) {
            const ResourceSettings& resource = plan.resources[reference.resource].settings;
            if (reference.member.kind != MemberKind::texture || resource.coordinates_given ||
                resource.role == Role::screen)
                continue;
            add_once(plan.guesses, fmt::format("\"{}\" is taken to be sampled in texels; if the code's coordinates run "
                                               "from 0 to 1, use {}",
                                               resource.name, setting_text(resource, "coordinates", "unit")));
        }
    });
}

/// The code that would set a variable, if none of it runs; or nothing.
std::string idle_setter(const Plan& plan, const Signatures& signatures, std::string_view variable, bool is_blank) {
    const auto found = signatures.setters.find(std::string(unqualified(variable)));
    if (found == signatures.setters.end()) return "";
    const Setters& setters = found->second;
    const auto sets_it = [&](const Pass&, const Step& step) {
        const std::string_view name = step.function.name;
        return std::ranges::count(setters.kernels, unqualified(name.substr(0, name.find('<')))) > 0;
    };
    if (setters.device_function || plan.any_step(sets_it)) return "";
    if (!setters.kernels.empty()) return fmt::format("the kernel \"{}\", which no pass runs,", setters.kernels[0]);
    return setters.host_sets_it || (is_blank && setters.host_names_it) ? "host code, which is not run," : "";
}

/// A program's host code, which only a call runs, is what usually fills these.
void warn_of_unset_variables(Plan& plan, const Signatures& signatures) {
    std::set<std::string> settled(plan.exports.constants.begin(), plan.exports.constants.end());
    plan.for_each_step([&](const Pass&, const Step& step) {
        const Function& function = step.function;
        for (const std::string& name : function.blank_constants) {
            if (!settled.insert(name).second) continue;
            plan.warnings.push_back(
                fmt::format("{0}: nothing sets the __constant__ variable \"{1}\", so \"{2}\" reads zeros; add args "
                            "= {{ {3} = ... }} to its pass",
                            function.where.text(), name, function.name, unqualified(name)));
        }
        for (const bool is_blank : {true, false}) {
            for (const std::string& name : is_blank ? function.blank_variables : function.initialized_variables) {
                const std::string setter = idle_setter(plan, signatures, name, is_blank);
                if (setter.empty() || !settled.insert(name).second) continue;
                plan.warnings.push_back(fmt::format(
                    "{}: only {} sets the variable \"{}\", so \"{}\" reads {}; give it its value where it is declared, "
                    "or in a pass that runs once",
                    function.where.text(), setter, name, function.name, is_blank ? "zeros" : "its initial value"));
            }
        }
    });
}

void doubt_contents(Plan& plan) {
    const State state = analyze_state(plan);
    for (int index = 1; index < std::ssize(plan.resources); ++index) {
        const ResourceSettings& resource = plan.resources[index].settings;
        if (resource.file.empty()) continue;
        const auto writes = [&](const Effects& effects) { return effects.writes.contains(index); };
        const auto reads = [&](const Effects& effects) { return effects.reads.contains(index); };
        const auto writer = std::ranges::find_if(state.passes, writes);
        if (resource.clear) {
            plan.warnings.push_back(fmt::format("{}: \"{}\" has clear = true, so what its file holds is never seen",
                                                resource.where.text(), resource.name));
        }
        if (writer == state.passes.end()) continue;
        const Pass& pass = plan.passes[writer - state.passes.begin()];
        const bool is_pixel_function = pass.steps[0].function.is_pixel() && pass.target == index;
        const bool replaces = is_pixel_function && std::ranges::none_of(state.passes.begin(), writer + 1, reads);
        const bool never_runs = !pass.repeat.reads(0, plan.slot_count) && pass.repeat({}) == 0;
        if (never_runs || pass.is_call() || (!replaces && (!pass.once || is_pixel_function))) continue;
        plan.warnings.push_back(fmt::format(
            "{}: the pass \"{}\" {} over what \"{}\" has from {}; to keep that, remove the pass, or give it repeat = 0",
            pass.where.text(), pass.name, replaces ? "writes" : "runs first, and may write", resource.name,
            resource.file.filename().string()));
    }
}

}  // namespace

std::string setting_text(const ResourceSettings& resource, std::string_view key, std::string_view value) {
    return fmt::format("{} ({} = \"{}\" in the settings)",
                       option_text(Option::input_setting, fmt::format("{}.{}={}", resource.name, key, value)), key,
                       value);
}

std::vector<int> unwritten_buffers(const Plan& plan, const State& state) {
    std::set<int> read;
    for (const Draw& draw : plan.draws) read.insert({draw.positions, draw.colors.value_or(draw.positions)});
    for (const Effects& effects : state.passes) read.insert(effects.reads.begin(), effects.reads.end());
    std::erase_if(read, [&](int index) {
        const ResourceSettings& resource = plan.resources[index].settings;
        return resource.role != Role::buffer || !resource.file.empty() || resource.partial ||
               std::ranges::any_of(state.passes,
                                   [&](const Effects& effects) { return effects.writes.contains(index); });
    });
    return {read.begin(), read.end()};
}

std::string unfilled_text(const ResourceSettings& buffer) {
    return fmt::format(
        "{}: nothing has filled the buffer \"{}\", so it is read as zeros; add a pass that fills it, use {}, or, if "
        "that is meant, set partial = true",
        buffer.where.text(), buffer.name, option_text(Option::input, buffer.name));
}

void report_doubts(Plan& plan, const Signatures& signatures) {
    plan.for_each_step([&](const Pass& pass, const Step& step) {
        doubt_builtins(plan, pass, step);
        doubt_coordinates(plan, step);
    });
    if (plan.settings.code.calls.empty()) warn_of_unset_variables(plan, signatures);
    doubt_contents(plan);
}

std::vector<std::string> doubt_extents(const Plan& plan, std::span<const double> slots) {
    std::vector<std::string> warnings;
    plan.for_each_step([&](const Pass& pass, const Step& step) {
        const Resource& target = plan.resources[pass.target];
        const auto doubt = [&](const Resource& array) {
            const double width = slots[array.slot];
            const double height = slots[array.slot + 1];
            const bool differs = width != slots[target.slot] || height != slots[target.slot + 1];
            // A table of weights or colours is small, and the code knows its shape.
            const bool is_table = height == 1 || (std::min(width, height) < 16 &&
                                                  width * height < slots[target.slot] * slots[target.slot + 1]);
            const auto follows = [&](const Formula& formula) { return formula.reads(array.slot, 4); };
            bool is_told = std::ranges::any_of(target.size, follows);
            step.for_each_argument([&](const Argument& argument) {
                for (const Field& field : argument.fields) {
                    const bool is_own_number = !argument.name.empty() && argument.builtin.empty();
                    is_told = is_told || follows(field.value) || (is_own_number && field.value(slots) == width);
                }
            });
            if (!differs || is_table || is_told || array.size.size() != target.size.size()) return;
            add_once(
                warnings,
                fmt::format("{0}: \"{1}\" is {2}x{3} and the target is {4}x{5}, but no argument gives \"{6}\" the size "
                            "of \"{1}\"; if it takes them to be the same, use {7}",
                            step.function.where.text(), array.settings.name, width, height, slots[target.slot],
                            slots[target.slot + 1], step.function.name,
                            pass.target == 0 ? option_text(Option::size, fmt::format("{}x{}", width, height))
                                             : fmt::format("size = \"{}.size\" for the target", array.settings.name)));
        };
        step.for_each_argument([&](const Argument& argument) {
            for (const Reference& reference : argument.references) {
                const Resource& array = plan.resources[reference.resource];
                if (reference.member.kind == MemberKind::pointer && !array.settings.file.empty()) doubt(array);
            }
        });
    });
    return warnings;
}

}  // namespace easel::plugin
