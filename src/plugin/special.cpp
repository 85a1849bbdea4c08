#include "plugin/special.h"

#include <algorithm>
#include <set>

namespace easel::plugin {
namespace {

std::set<int> steady_slots(const Plan& plan, std::span<const Param* const> changing) {
    std::set<int> slots;
    const auto add = [&](int first, std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) slots.insert(first + static_cast<int>(i));
    };
    for (const Resource& resource : plan.resources) {
        const auto follows = [&](const Param* param) {
            return std::ranges::any_of(resource.size, [&](const Formula& side) {
                return side.reads(param->slot, static_cast<int>(param->initial.size()));
            });
        };
        if (std::ranges::none_of(changing, follows)) add(resource.slot, 4);
    }
    for (const Param& param : plan.params) {
        if (!is_float(param.scalar) && !param.trigger && std::ranges::count(changing, &param) == 0)
            add(param.slot, param.initial.size());
    }
    return slots;
}

std::set<int> slots_read(const Formula& formula, int slot_count) {
    std::set<int> slots;
    for (int slot = 0; slot < slot_count; ++slot) {
        if (formula.reads(slot, 1)) slots.insert(slot);
    }
    return slots;
}

}  // namespace

bool Special::fits(std::span<const double> slots) const {
    return std::ranges::all_of(values, [&](const auto& value) { return slots[value.first] == value.second; });
}

Special specialize(const Plan& plan, std::span<const double> slots, std::span<const Param* const> changing) {
    const std::set<int> steady = steady_slots(plan, changing);
    const auto has_variables = [](const Step& step) { return step.function.uses.variables; };
    Special special{.exports = plan.exports};
    special.exports.is_specialized = true;
    for (const Pass& pass : plan.passes)
        special.passes.push_back(!pass.once && std::ranges::none_of(pass.steps, has_variables));

    std::set<int> used;
    plan.for_each_step([&](const Pass& pass, const Step& step) {
        Entry& entry = special.exports.entries[step.entry];
        entry.argument_count = static_cast<int>(step.arguments.size());
        if (!special.passes[&pass - plan.passes.data()]) return;
        for (int index = 0; index < entry.argument_count; ++index) {
            for (const Field& field : step.arguments[index].fields) {
                std::set<int> read = slots_read(field.value, plan.slot_count);
                if (!std::ranges::includes(steady, read)) continue;
                used.merge(read);
                entry.fixed.push_back({index, field.member.offset, size_bytes(field.member.scalar)});
                field.store(slots, &entry.fixed.back().bits);
            }
        }
    });
    for (const int slot : used) special.values.emplace_back(slot, slots[slot]);
    return special;
}

}  // namespace easel::plugin
