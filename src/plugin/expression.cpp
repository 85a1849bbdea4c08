#include "plugin/expression.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/text.h"

namespace easel::plugin {
namespace {

/// Bounds the depth of recursion in parsing and evaluating.
constexpr std::size_t longest_expression = 1000;

class Parser {
public:
    Parser(const Value& value, const Resolver& resolve) : value_(value), resolve_(resolve), rest_(value.text) {}

    Formulas parse() {
        if (rest_.size() > longest_expression)
            fail_at(value_.where, "an expression may have {} characters at most", longest_expression);
        Formulas result = sum();
        if (!trim(rest_).empty()) fail_here("an operator");
        return result;
    }

private:
    [[noreturn]] void fail_here(std::string_view expected) const {
        fail_at(value_.where, "in {} = \"{}\": expected {} {}", value_.key, value_.text, expected,
                trim(rest_).empty() ? "at the end" : fmt::format("before \"{}\"", trim(rest_)));
    }

    /// Takes the next character if it is one of `wanted`.
    char take(std::string_view wanted) {
        rest_ = trim(rest_);
        if (rest_.empty() || !contains(wanted, rest_.substr(0, 1))) return '\0';
        const char taken = rest_[0];
        rest_.remove_prefix(1);
        return taken;
    }

    [[nodiscard]] Formulas combine(const Formulas& left, char operation, const Formulas& right) const {
        if (left.size() != right.size() && left.size() != 1 && right.size() != 1) {
            fail_at(value_.where, "in {} = \"{}\": one side of {} has {} components and the other {}", value_.key,
                    value_.text, operation, left.size(), right.size());
        }
        Formulas result;
        for (std::size_t i = 0; i < std::max(left.size(), right.size()); ++i) {
            result.push_back(Formula::combine(left[i % left.size()], operation, right[i % right.size()]));
        }
        return result;
    }

    Formulas sum() {
        Formulas result = product();
        while (const char operation = take("+-")) result = combine(result, operation, product());
        return result;
    }

    Formulas product() {
        Formulas result = factor();
        while (const char operation = take("*/")) result = combine(result, operation, factor());
        return result;
    }

    Formulas factor() {
        if (const char sign = take("+-")) return combine({0.0}, sign, factor());
        if (take("(") != '\0') {
            Formulas inner = sum();
            if (take(")") == '\0') fail_here(")");
            return inner;
        }
        if (!rest_.empty() && contains("0123456789.", rest_.substr(0, 1))) {
            double number = 0;
            const auto [end, status] = std::from_chars(rest_.begin(), rest_.end(), number);
            if (status != std::errc{}) fail_here("a number");
            rest_ = {end, rest_.end()};
            return {number};
        }
        const std::string_view name(rest_.begin(),
                                    std::ranges::find_if(rest_, [](char c) { return !is_word_char(c) && c != '.'; }));
        if (name.empty()) fail_here("a number or a name");
        rest_.remove_prefix(name.size());
        return resolve_(name, value_.where);
    }

    const Value& value_;
    const Resolver& resolve_;
    std::string_view rest_;
};

}  // namespace

Formula Formula::slot(int index) {
    Formula formula;
    formula.terms_ = {{'$', static_cast<double>(index)}};
    return formula;
}

Formula Formula::combine(const Formula& left, char operation, const Formula& right) {
    Formula formula = left;
    formula.terms_.insert(formula.terms_.end(), right.terms_.begin(), right.terms_.end());
    formula.terms_.push_back({operation, static_cast<double>(right.terms_.size() + 1)});
    return formula;
}

bool Formula::reads(int first, int count) const {
    return std::ranges::any_of(terms_, [&](const Term& term) {
        return term.kind == '$' && term.value >= first && term.value - first < count;
    });
}

double Formula::evaluate(std::size_t at, std::span<const double> slots) const {
    const auto [kind, value] = terms_[at];
    if (kind == '#') return value;
    if (kind == '$') return slots[static_cast<std::size_t>(value)];
    const double left = evaluate(at - static_cast<std::size_t>(value), slots);
    const double right = evaluate(at - 1, slots);
    switch (kind) {
        case '+': return left + right;
        case '-': return left - right;
        case '*': return left * right;
        case '/': return left / right;
        default: return std::floor(left / right);
    }
}

Formulas compile_value(const Value& value, const Resolver& resolve) {
    if (value.kind == Value::Kind::text) return Parser(value, resolve).parse();
    if (value.kind == Value::Kind::table) fail_at(value.where, "\"{}\" cannot be a table", value.key);
    if (value.kind != Value::Kind::list) return {value.number};
    Formulas all;
    for (const Value& item : value.items) std::ranges::move(compile_value(item, resolve), std::back_inserter(all));
    return all;
}

double round_up(double value) { return std::ceil(value - 1e-7); }

}  // namespace easel::plugin
