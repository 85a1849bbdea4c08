#pragma once

#include <span>
#include <utility>
#include <vector>

#include "plugin/plan.h"

namespace easel::plugin {

/// A plan's code with its extents and whole-number parameters as constants.
struct Special {
    Exports exports;
    /// The slots that those constants come from, with their values.
    std::vector<std::pair<int, double>> values;
    /// For each pass, whether it may run this code. Variables belong to the general code, so one that uses any may not.
    std::vector<bool> passes;

    [[nodiscard]] bool fits(std::span<const double> slots) const;
};

/// Parameters that are `changing` stay arguments.
[[nodiscard]] Special specialize(const Plan& plan, std::span<const double> slots,
                                 std::span<const Param* const> changing = {});

}  // namespace easel::plugin
