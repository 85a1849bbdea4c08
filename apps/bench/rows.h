#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "check.h"
#include "figure.h"

namespace easel::bench {

// The suite is written over the commands' own flags and figures.
using namespace app;

/// What a row is to reach. Every figure is a cost, so less is better.
struct Target {
    enum class Rule : std::uint8_t {
        none,
        speedup,  ///< The baseline over ours is at least the value.
        within,   ///< Ours over the baseline is at most the value.
        margin,   ///< Ours less the baseline is at most the value.
        limit,    ///< Ours is at most the value.
    };
    Rule rule = Rule::none;
    double value = 0;
};

/// A row of the suite, before it is measured.
struct Row {
    std::string id;  ///< GROUP.NAME
    std::string title;
    std::string baseline;  ///< Empty if it has none.
    std::string unit;
    Target target;

    [[nodiscard]] std::string group() const { return id.substr(0, id.find('.')); }
};

/// Every row, in the order in which they run.
[[nodiscard]] std::vector<Row> all_rows();

/// One side of a row.
struct Measured {
    Figure figure;
    std::optional<Check> check;  ///< A floor computes nothing to check.
};

struct Result {
    Measured ours;
    std::optional<Measured> baseline;
    std::string note;
};

enum class Status : std::uint8_t { measured, met, missed, wrong, failed, skipped };

/// A row as it is reported.
struct Outcome {
    Row row;
    Status status = Status::failed;
    std::string device;
    std::optional<Result> result;
    std::string reason;  ///< Why there is no result, or why its target was waived.
};

/// A wrong answer on either side outranks the target.
[[nodiscard]] Status judge(const Target& target, const Result& result);

}  // namespace easel::bench
