#include "plugin/expression.h"

#include "support.h"

namespace easel::plugin {
namespace {

/// `size` is (10, 7).
std::vector<double> evaluate(const std::string& text) {
    const auto resolve = [](std::string_view, const Where&) { return Formulas{Formula::slot(0), Formula::slot(1)}; };
    std::vector<double> values;
    for (const Formula& formula :
         compile_value({.kind = Value::Kind::text, .key = "n", .text = text, .where = {"a.cu", 3}}, resolve)) {
        values.push_back(formula(std::array{10.0, 7.0}));
    }
    return values;
}

TEST(Expression, FollowsPrecedenceAndAssociatesLeft) {
    EXPECT_EQ(evaluate("2 + 3 * 4"), std::vector{14.0});
    EXPECT_EQ(evaluate("20 - 5 - 3"), std::vector{12.0});
    EXPECT_EQ(evaluate("-(1.5e1 + 1) / 4 / -2"), std::vector{2.0});
}

TEST(Expression, AppliesScalarsToEachComponent) { EXPECT_EQ(evaluate("1 + size / 2"), (std::vector{6.0, 4.5})); }

TEST(Expression, SaysWhereItStopsMakingSense) {
    EXPECT_FAILS_WITH("a.cu:3: in n = \"(1 + 2\": expected ) at the end", evaluate("(1 + 2"));
    EXPECT_FAILS_WITH("expected an operator before \"% 2\"", evaluate("3 % 2"));
    EXPECT_FAILS_WITH("1000 characters at most", evaluate(std::string(100000, '(')));
}

TEST(Expression, RoundsUpWithoutBeingFooledByRoundingError) {
    EXPECT_EQ(round_up(3.5), 4);
    EXPECT_EQ(round_up(0.1 * 3 * 10), 3);
}

}  // namespace
}  // namespace easel::plugin
