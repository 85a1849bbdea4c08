#include "plugin/calls.h"

#include "core/option_names.h"
#include "core/text.h"

namespace easel::plugin {
namespace {

bool is_named(const Type& type, std::string_view name) { return replace_all(type.name, "const ", "") == name; }

/// `blocksPerGrid` is a grid, and `threadsPerBlock` a block.
LaunchPart launch_part_of(std::string_view argument) {
    const std::string name = lowercase(argument);
    if (contains(name, "thread") || name == "tpb") return LaunchPart::block;
    if (contains(name, "grid") || (contains(name, "blocks") && !contains(name, "blocksize")) ||
        contains(name, "blockcount") || name == "bpg")
        return LaunchPart::grid;
    return contains(name, "block") ? LaunchPart::block : LaunchPart::none;
}

bool reads(const Step& step, int first_slot, int count) {
    return std::ranges::any_of(step.arguments, [&](const Argument& argument) {
        return std::ranges::any_of(argument.fields,
                                   [&](const Field& field) { return field.value.reads(first_slot, count); });
    });
}

}  // namespace

bool bind_host_type(Argument& argument, const Resource& target) {
    const std::vector<Member>& members = argument.type.members;
    if (members.size() == 1 && members[0].pointee && members[0].pointee->name == "CUstream_st") {
        argument.launch_part = LaunchPart::stream;
        argument.reason = "the stream";
    } else if (is_named(argument.type, "cudaExtent") && members.size() == 3) {
        for (int axis = 0; axis < 3; ++axis)
            argument.fields.push_back({members[axis], Formula::slot(target.slot + axis)});
        argument.reason = "the target's extent";
    } else if (is_named(argument.type, "dim3")) {
        argument.launch_part = launch_part_of(argument.name);
        if (argument.launch_part == LaunchPart::none) return false;
        argument.reason = argument.launch_part == LaunchPart::grid ? "the launch's grid" : "the launch's block";
    }
    return !argument.reason.empty();
}

std::vector<int> set_up_params(const Plan& plan) {
    std::vector<int> params;
    for (int index = 0; index < std::ssize(plan.params); ++index) {
        const Param& param = plan.params[index];
        const auto gets_it = [&](const Pass& pass, const Step& step) {
            return pass.is_set_up() && reads(step, param.slot, static_cast<int>(param.initial.size()));
        };
        if (!param.trigger && plan.any_step(gets_it)) params.push_back(index);
    }
    return params;
}

void doubt_calls(Plan& plan) {
    const Resource& screen = plan.resources[0];
    const auto knows_size = [&](const Pass& pass, const Step& step) {
        return step.function.is_call && (reads(step, screen.slot, 4) || (pass.target == 0 && step.takes_launch()));
    };
    if (screen.settings.size || plan.any_step(knows_size)) return;
    plan.for_each_step([&](const Pass&, const Step& step) {
        const auto is_screen = [](const Argument& argument) {
            return std::ranges::count(argument.references, 0, &Reference::resource) > 0;
        };
        if (!step.function.is_call || std::ranges::none_of(step.arguments, is_screen)) return;
        plan.warnings.push_back(
            fmt::format("{}: no argument tells \"{}\" the screen's size, so it seems to have one of its own; give the "
                        "screen that size with {}",
                        step.function.where.text(), step.function.name, option_text(Option::size, "WxH")));
    });
}

}  // namespace easel::plugin
