#pragma once

#include <functional>
#include <span>

#include "plugin/value.h"

namespace easel::plugin {

/// Arithmetic over numbered slots, whose values the engine keeps. Evaluating it allocates nothing.
class Formula {
public:
    Formula(double constant = 0) : terms_{{'#', constant}} {}
    [[nodiscard]] static Formula slot(int index);
    /// `operation` is one of + - * /, or _ for the floor of the quotient.
    [[nodiscard]] static Formula combine(const Formula& left, char operation, const Formula& right);

    [[nodiscard]] double operator()(std::span<const double> slots) const { return evaluate(terms_.size() - 1, slots); }
    /// Whether it reads any of the `count` slots from `first`.
    [[nodiscard]] bool reads(int first, int count) const;

private:
    /// In postfix order: a constant (#), a slot ($), or an operation whose left side ends `value` terms back.
    struct Term {
        char kind;
        double value;
    };
    [[nodiscard]] double evaluate(std::size_t at, std::span<const double> slots) const;

    std::vector<Term> terms_;
};

/// One formula for each component.
using Formulas = std::vector<Formula>;
/// Gives a dotted name's components, or throws.
using Resolver = std::function<Formulas(std::string_view name, const Where& where)>;

/// Compiles a number, a text with `+ - * /` and brackets, or a list of those, whose components are put end to end.
/// An operation between a scalar and a vector applies to each component.
[[nodiscard]] Formulas compile_value(const Value& value, const Resolver& resolve);

/// The least whole number that is not below `value`, allowing for rounding error.
[[nodiscard]] double round_up(double value);

}  // namespace easel::plugin
