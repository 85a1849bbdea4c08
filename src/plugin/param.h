#pragma once

#include <optional>

#include "easel/format.h"
#include "plugin/value.h"

namespace easel::plugin {

/// One number for each component.
using Numbers = std::vector<double>;

/// A control.
struct Param {
    std::string name;
    Where where;
    Numbers initial;
    Scalar scalar = Scalar::f32;
    bool is_bool = false;
    std::optional<double> min;
    std::optional<double> max;
    std::optional<double> step;
    bool log = false;
    bool color = false;
    bool trigger = false;
    std::vector<std::string> choices;
    std::string group;
    std::string help;
    /// Made for an argument that nothing else bound.
    bool guessed = false;
    /// Where its components lie among the slots that formulas read.
    int slot = 0;

    /// What is wrong with `value`, as a sentence about this parameter; empty if nothing is.
    [[nodiscard]] std::string objection(const Numbers& value) const;
    /// Reads `3`, `1,2`, `true` or a choice's name. One number fills a vector. Throws Error, starting with `place`.
    [[nodiscard]] Numbers parse(std::string_view text, const Where& place) const;
    /// The form that parse reads.
    [[nodiscard]] std::string format(const Numbers& value) const;
};

/// Reads one entry of `[params]`.
[[nodiscard]] Param read_param(const Value& value);

}  // namespace easel::plugin
