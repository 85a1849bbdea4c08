#pragma once

#include "bench/options.h"
#include "control/launch.h"

namespace easel::bench {

/// Measures the suite, each group in a process of its own, and prints each row as it finishes. This process must have
/// one thread, and must not have touched CUDA or GL. False if a row failed or gave a wrong answer; a missed target is
/// not a failure. Throws UsageError for an unknown group, or a flag that the suite has no use for.
[[nodiscard]] bool run_suite(const control::Options& options, const BenchOptions& bench_options);

}  // namespace easel::bench
