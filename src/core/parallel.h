#pragma once

#include <cstddef>
#include <functional>

namespace easel {

/// How many threads a loop may use: $OMP_NUM_THREADS, which schedulers set, or else one for each usable core.
[[nodiscard]] int loop_threads();

/// Takes the items from `first` up to `end`. It must not throw.
using LoopBody = std::function<void(std::size_t first, std::size_t end)>;

/// Gives `body` the items 0 to `count` in pieces, and returns when all are done. Other threads help only if that is
/// worth waking them: by `expected_ms`, the time that one thread would take, or because the loop proves longer. Returns
/// the time to expect of such a loop.
double parallel_for(std::size_t count, double expected_ms, const LoopBody& body);

/// What to expect of a loop that does a little arithmetic for each of so many pixels.
[[nodiscard]] constexpr double pixels_ms(std::size_t pixels) { return 2e-6 * static_cast<double>(pixels); }

}  // namespace easel
