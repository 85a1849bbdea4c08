#pragma once

#include <string>
#include <vector>

namespace easel::bench {

struct BenchOptions {
    bool suite = false;
    bool json = false;
    /// The suite's groups to measure; all of them if empty.
    std::vector<std::string> only;
};

}  // namespace easel::bench
