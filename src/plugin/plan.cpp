#include "plugin/plan.h"

#include <algorithm>

#include "core/files.h"
#include "core/numbers.h"
#include "core/option_names.h"
#include "core/text.h"
#include "plugin/binder.h"
#include "plugin/builtins.h"
#include "plugin/calls.h"
#include "plugin/display_settings.h"
#include "plugin/doubts.h"
#include "plugin/draws.h"
#include "plugin/formats.h"
#include "plugin/measures.h"
#include "plugin/state.h"

namespace easel::plugin {
namespace {

/// A whole name wins over the last part of a qualified one.
const Function& function_named(const std::string& name, const Signatures& signatures, const Where& where) {
    const bool is_whole = std::ranges::count(signatures.functions, name, &Function::name) > 0;
    const Function* found = nullptr;
    std::vector<std::string> known;
    for (const Function& function : signatures.functions) {
        known.push_back(function.name);
        if ((is_whole ? std::string_view(function.name) : unqualified(function.name)) != name) continue;
        if (found != nullptr && (found->name != function.name || found->parameters != function.parameters)) {
            fail_at(where, "\"{}\" could be {}({}) at {}, or {}({}) at {}; {}", name, found->name, found->parameters,
                    found->where.text(), function.name, function.parameters, function.where.text(),
                    found->name == function.name ? "an overloaded function cannot be named" : "give its whole name");
        }
        if (found == nullptr) found = &function;
    }
    if (found == nullptr) {
        fail_at(where,
                "\"{}\" does not name one kernel or device function (an overloaded one cannot be named, and a "
                "template needs its arguments){}",
                name, known.empty() ? "" : "; " + suggest(name, known));
    }
    return *found;
}

std::vector<std::string> names_of(const std::vector<const Function*>& functions) {
    std::vector<std::string> names(functions.size());
    std::ranges::transform(functions, names.begin(), &Function::name);
    return names;
}

/// The kernels of the plugin's own files; or, if they have none, those of their headers.
std::vector<const Function*> candidate_kernels(const Code& code, const Signatures& signatures) {
    std::vector<const Function*> kernels;
    for (const Function& function : signatures.functions) {
        if (function.is_kernel) kernels.push_back(&function);
    }
    const auto is_included = [&](const Function* kernel) {
        return std::ranges::count(code.files, kernel->where.source, shown_path) == 0;
    };
    if (!std::ranges::all_of(kernels, is_included)) std::erase_if(kernels, is_included);
    return kernels;
}

const Function& default_entry_point(Plan& plan, const Signatures& signatures, const Where& where) {
    const std::vector<const Function*> kernels = candidate_kernels(plan.settings.code, signatures);
    for (const Function& function : signatures.functions) {
        if (function.name != "pixel" || (!function.is_kernel && function.result.size_bytes == 0)) continue;
        std::vector<std::string> others = names_of(kernels);
        std::erase(others, "pixel");
        if (!others.empty() && plan.settings.passes.size() == 1) {
            plan.guesses.push_back(fmt::format("\"pixel\" is taken as the entry point, and not {}; {} chooses another",
                                               join(others), option_text(Option::kernel)));
        }
        return function_named("pixel", signatures, where);
    }
    if (kernels.empty()) {
        fail_at(where,
                "there is no function named \"pixel\" and no kernel; name a device function or a template instance "
                "with {}, or with kernel = \"NAME\" under [[passes]]",
                option_text(Option::kernel));
    }
    if (kernels.size() > 1) {
        fail_at(where, "there are several kernels ({}); choose one with {}, or with kernel = \"NAME\" under [[passes]]",
                join(names_of(kernels)), option_text(Option::kernel));
    }
    if (std::ranges::count_if(signatures.functions, &Function::is_kernel) > 1) {
        plan.guesses.push_back(
            fmt::format("\"{}\" is taken as the entry point, as the other kernels are in headers; {} chooses another",
                        kernels[0]->name, option_text(Option::kernel)));
    }
    return *kernels[0];
}

std::vector<const Function*> functions_of(Plan& plan, const PassSettings& pass, const Signatures& signatures) {
    if (pass.names_nothing()) return {&default_entry_point(plan, signatures, pass.where)};
    const Where where = pass.kernels_where.value_or(pass.where);
    std::vector<const Function*> functions;
    for (const std::string& name : pass.calls) {
        const auto found = std::ranges::find(signatures.calls, name, &Function::name);
        if (found == signatures.calls.end()) {
            fail_at(where,
                    "\"{}\" does not name one host function (an overloaded one cannot be named, nor a member that "
                    "needs an object; a template needs its arguments)",
                    name);
        }
        functions.push_back(&*found);
    }
    for (const std::string& name : pass.kernels) {
        const Function* found = &function_named(name, signatures, where);
        if (!found->is_kernel && found->result.size_bytes == 0) {
            fail_at(found->where, "\"{}\" is neither a kernel nor a pixel function: it returns nothing", name);
        }
        functions.push_back(&*found);
    }
    return functions;
}

/// A pass with its functions found and the shared arguments added.
struct NamedPass {
    const PassSettings* settings;
    std::vector<const Function*> functions;
    std::vector<Variable> variables;  ///< Its functions' arguments, then the constants.
    std::vector<Value> args;
};

void check_arg_names(const std::vector<Value>& args, const std::vector<Variable>& variables) {
    std::vector<std::string> names(variables.size());
    std::ranges::transform(variables, names.begin(), &Variable::name);
    for (const Value& arg : args) {
        if (std::ranges::none_of(names, [&](const std::string& name) { return find_arg({arg}, name) != nullptr; })) {
            fail_at(arg.where, "there is no argument or __constant__ variable \"{}\"; {}", arg.key,
                    suggest(arg.key, names));
        }
    }
}

std::vector<NamedPass> name_passes(Plan& plan, const Signatures& signatures) {
    const Settings& settings = plan.settings;
    std::vector<NamedPass> passes;
    std::vector<Variable> all_variables;
    for (const PassSettings& pass : settings.passes) {
        NamedPass& named =
            passes.emplace_back(NamedPass{&pass, functions_of(plan, pass, signatures), {}, settings.shared_args});
        for (const Function* function : named.functions)
            std::ranges::copy(function->arguments, std::back_inserter(named.variables));
        std::ranges::copy(signatures.constants, std::back_inserter(named.variables));
        std::ranges::copy(named.variables, std::back_inserter(all_variables));
        check_arg_names(pass.args, named.variables);
        std::ranges::copy(pass.args, std::back_inserter(named.args));
    }
    check_arg_names(settings.shared_args, all_variables);
    return passes;
}

/// Gives a parameter the type of the arguments that take it whole. A whole-number one wins, as it can hold less.
void adopt_type(Param& param, const std::vector<NamedPass>& passes) {
    bool adopted = false;
    for (const NamedPass& pass : passes) {
        for (const Variable& variable : pass.variables) {
            const Value* arg = find_arg(pass.args, variable.name);
            const std::optional<Format> format = variable.type.vector_format();
            if (!format || (arg != nullptr ? arg->text : unqualified(variable.name)) != param.name) continue;
            if (adopted && is_float(format->scalar)) continue;
            adopted = true;
            param.scalar = format->scalar;
            param.is_bool = param.is_bool || variable.type.members[0].kind == MemberKind::boolean;
            if (param.initial.size() == 1) param.initial.assign(format->channels, double{param.initial[0]});
        }
    }
    if (param.color && param.initial.size() != 3 && param.initial.size() != 4) {
        fail_at(param.where, "parameter \"{}\" is a colour, so it needs 3 or 4 components", param.name);
    }
    if (const std::string why = param.objection(param.initial); !why.empty()) fail_at(param.where, "{}", why);
}

Formulas launch_numbers(Scope& scope, const std::optional<Value>& value, const Resource& target, std::size_t most) {
    if (!value) return {};
    Formulas numbers = scope.compile(*value, target);
    if (numbers.empty() || numbers.size() > most) {
        fail_at(value->where, "\"{}\" has {} numbers; it takes {}", value->key, numbers.size(),
                most == 1 ? "one" : "one to three");
    }
    return numbers;
}

Index default_index(const Uses& uses) {
    const unsigned axes = uses.thread_axes | uses.block_axes;
    if (axes >= 4) return Index::three_d;
    return axes >= 2 ? Index::two_d : Index::one_d;
}

void settle_launch(Plan& plan, const PassSettings& settings, Step& step) {
    const Function& function = step.function;
    if (function.is_call) {
        const bool is_volume = plan.resources[*plan.find_resource(settings.target)].size.size() == 3;
        step.index = settings.index != Index::automatic ? settings.index : (is_volume ? Index::three_d : Index::two_d);
        plan.rounds_size_down = true;
        if (!step.takes_launch() && !settings.once && (settings.block || settings.grid)) {
            plan.warnings.push_back(fmt::format(
                "{}: \"{}\" takes no dim3 for its launch, so the block and grid that are given have no effect",
                function.where.text(), function.name));
        }
        return;
    }
    if (!function.is_kernel) {
        if (function.uses.cooperation) {
            fail_at(function.where, "the pixel function \"{}\" uses barriers or warp operations; those need a kernel",
                    function.name);
        }
        return;
    }
    step.index = settings.index == Index::automatic ? default_index(function.uses) : settings.index;
    if (!settings.grid) {
        plan.rounds_size_down = true;
        if (settings.index == Index::automatic && step.index == Index::one_d) {
            plan.guesses.push_back(
                fmt::format("{}: it uses only the x index, so it gets one thread per element along x", function.name));
        }
    }
    if (function.uses.shared_memory && !settings.block) {
        plan.warnings.push_back(fmt::format(
            "{}: \"{}\" uses shared memory, which is usually laid out for one block shape; give its pass a block",
            function.where.text(), function.name));
    }
    const Uses& uses = function.uses;
    if (uses.thread_axes != 0 && uses.block_axes != 0 && !uses.block_size && !uses.shared_memory && !settings.block) {
        plan.warnings.push_back(
            fmt::format("{}: \"{}\" never reads the block's size, so it seems written for one block shape; give it "
                        "that shape with {}",
                        function.where.text(), function.name, option_text(Option::block)));
    }
    if (function.uses.dynamic_shared_memory && !settings.shared_bytes) {
        fail_at(function.where, "\"{}\" uses dynamic shared memory; add shared_bytes to its pass", function.name);
    }
}

Pass make_pass(Plan& plan, Scope& scope, const NamedPass& named, const Signatures& signatures) {
    const PassSettings& settings = *named.settings;
    const std::optional<int> target = plan.find_resource(settings.target);
    if (!target) {
        fail_at(settings.where, "unknown target \"{}\"; {}", settings.target,
                suggest(settings.target, plan.resource_names()));
    }
    Pass pass{.where = settings.where, .target = *target, .once = settings.once};
    for (const Function* function : named.functions) {
        pass.name += (pass.name.empty() ? "" : ", ") + function->name;
        settle_launch(
            plan, settings,
            pass.steps.emplace_back(Binder(plan, scope, named.args, *target, *function).bind(signatures.constants)));
    }
    const Resource& resource = plan.resources[*target];
    pass.block = launch_numbers(scope, settings.block, resource, 3);
    pass.grid = launch_numbers(scope, settings.grid, resource, 3);
    if (settings.repeat) pass.repeat = launch_numbers(scope, settings.repeat, resource, 1)[0];
    if (settings.shared_bytes) pass.shared_bytes = launch_numbers(scope, settings.shared_bytes, resource, 1)[0];
    for (const std::string& name : settings.when) {
        const Param* param = plan.find_param(name);
        if (param == nullptr) {
            fail_at(settings.where, "\"when\" names \"{}\", which is not a parameter; {}", name,
                    suggest(name, plan.param_names()));
        }
        std::ignore = scope.use(*param);
        pass.when.push_back(static_cast<int>(param - plan.params.data()));
    }
    return pass;
}

void check_all_params_used(const Plan& plan, const Scope& scope, const std::vector<NamedPass>& passes) {
    for (const Param& param : plan.params) {
        if (scope.is_used(param)) continue;
        std::vector<std::string> names;
        for (const NamedPass& pass : passes) {
            std::ranges::transform(pass.variables, std::back_inserter(names), &Variable::name);
            if (const Value* arg = find_arg(pass.args, param.name)) {
                fail_at(arg->where,
                        "this binds the argument \"{0}\" in place of the parameter \"{0}\", which is then unused; to "
                        "change the parameter, use {1}",
                        param.name,
                        replace_all(option_text(Option::param, param.name), "VALUE",
                                    arg->is_number() ? arg->toml() : "VALUE"));
            }
        }
        fail_at(param.where, "parameter \"{}\" is not used by any argument or expression{}", param.name,
                names.empty() ? "" : "; " + suggest(param.name, names));
    }
}

}  // namespace

const Param* Plan::find_param(std::string_view name) const {
    const auto found = std::ranges::find(params, name, &Param::name);
    return found == params.end() ? nullptr : &*found;
}

std::optional<int> Plan::find_resource(std::string_view name) const {
    const auto found = std::ranges::find(settings.resources, name, &ResourceSettings::name);
    if (found == settings.resources.end()) return std::nullopt;
    return static_cast<int>(found - settings.resources.begin());
}

std::string Plan::why_no_param(std::string_view name) const {
    std::string why = suggest(name, param_names());
    for_each_step([&](const Pass&, const Step& step) {
        const auto found = std::ranges::find(step.arguments, name, &Argument::name);
        if (found == step.arguments.end() || found->builtin.empty()) return;
        why = fmt::format(
            "that argument gets the built-in {}. To make it a parameter, add it to [params], or bind it with {}{}",
            found->builtin, arg_text(name, "VALUE"),
            is_one_of(found->builtin, {"width", "height", "size"})
                ? "; for the picture's size, use " + option_text(Option::size, "WxH")
                : "");
    });
    return fmt::format("there is no parameter \"{}\"; {}", name, why);
}

std::vector<std::string> Plan::param_names() const {
    std::vector<std::string> names(params.size());
    std::ranges::transform(params, names.begin(), &Param::name);
    return names;
}

std::vector<std::string> Plan::resource_names() const {
    std::vector<std::string> names(settings.resources.size());
    std::ranges::transform(settings.resources, names.begin(), &ResourceSettings::name);
    return names;
}

void Field::store(std::span<const double> slots, void* place) const {
    double number = value(slots);
    if (member.kind == MemberKind::boolean) number = number != 0 ? 1 : 0;
    store_scalar(static_cast<std::byte*>(place), member.scalar, is_float(member.scalar) ? number : round_up(number));
}

bool Pass::shape_reads(int slot) const {
    const auto reads = [&](const Formula& formula) { return formula.reads(slot, 1); };
    return reads(shared_bytes) || std::ranges::any_of(block, reads) || std::ranges::any_of(grid, reads);
}

bool Plan::reads(int first, int count) const {
    const auto argument_reads = [&](const Argument& argument) {
        return std::ranges::any_of(argument.fields,
                                   [&](const Field& field) { return field.value.reads(first, count); });
    };
    return std::ranges::any_of(passes, [&](const Pass& pass) {
        return pass.repeat.reads(first, count) || std::ranges::any_of(pass.steps, [&](const Step& step) {
                   return std::ranges::any_of(step.arguments, argument_reads) ||
                          std::ranges::any_of(step.constants, argument_reads, &std::pair<int, Argument>::second);
               });
    });
}

std::vector<std::string> named_functions(const Settings& settings) {
    std::vector<std::string> names;
    for (const PassSettings& pass : settings.passes) {
        for (const std::string& name : pass.names_nothing() ? std::vector<std::string>{"pixel"} : pass.kernels) {
            check_function_name(name, pass.where);
            if (std::ranges::count(names, name) == 0) names.push_back(name);
        }
    }
    return names;
}

Plan make_plan(Settings settings, const Signatures& signatures, const FileLayouts& files, ScreenStorage storage) {
    Plan plan{.settings = std::move(settings)};
    plan.guesses = signatures.guesses;
    plan.warnings = signatures.warnings;
    const std::vector<NamedPass> passes = name_passes(plan, signatures);
    plan.params = plan.settings.params;
    for (Param& param : plan.params) {
        adopt_type(param, passes);
        if (param.name == "size" && param.initial.size() == 2) {
            plan.warnings.push_back(param.where.text() +
                                    ": \"size\" here is a parameter; to set the resolution, move it above [params]");
        }
    }

    Scope scope(plan, files);
    for (const NamedPass& pass : passes) plan.passes.push_back(make_pass(plan, scope, pass, signatures));
    for (const DrawSettings& draw : plan.settings.draws) plan.draws.push_back(make_draw(plan, scope, draw));
    for (const Value& measure : plan.settings.measures) plan.measures.push_back(make_measure(plan, scope, measure));
    check_all_params_used(plan, scope, passes);
    settle_formats(plan, files, storage);
    settle_draws(plan);
    settle_measures(plan);
    settle_figure(plan);
    plan.why_unsavable = why_unsavable(plan, signatures);
    report_doubts(plan, signatures);
    doubt_calls(plan);

    const Format shown = plan.resources[0].format;
    const bool counts = !plan.settings.range_given && shown.encoding == Encoding::plain && !is_float(shown.scalar);
    if (counts)
        plan.guesses.push_back(fmt::format("the screen is {}, so it is shown with range = \"auto\"", shown.name()));
    plan.auto_range = plan.settings.auto_range || counts;
    return plan;
}

}  // namespace easel::plugin
