#pragma once

#include <functional>
#include <string>

#include "easel/host_array.h"

namespace easel::bench {

/// Whether what was timed gave the right answer.
struct Check {
    bool passed = false;
    std::string detail;
};

/// Compares values with what they should be, one at a time.
class Tally {
public:
    /// `spare_share` of the values may be beyond the tolerance, for formulas that rounding can tip either way.
    explicit Tally(double tolerance, double spare_share = 0) : tolerance_(tolerance), spare_share_(spare_share) {}

    void add(double found, double expected, int x, int y = 0);
    /// Fails if nothing was added. A failure says how many were wrong, and where the worst is.
    [[nodiscard]] Check verdict() const;

private:
    struct Worst {
        double error = 0;
        double found = 0;
        double expected = 0;
        int x = 0;
        int y = 0;
    };

    double tolerance_;
    double spare_share_;
    long count_ = 0;
    long wrong_ = 0;
    Worst worst_;
};

/// Visits about `count` places, or all if there are fewer, spread over the rows and columns. The corners are among
/// them.
void visit_sample(Extent extent, int count, const std::function<void(int x, int y)>& visit);

}  // namespace easel::bench
