#pragma once

#include <cstdint>

namespace easel::bench {

/// How often this process has allocated so far, on any thread.
struct Allocations {
    /// Calls of `new`, and so all that the framework takes from the heap. A driver's own `malloc` is not among them.
    std::int64_t host = 0;
    /// The framework's calls of CUDA that allocate, pin or register memory.
    std::int64_t device = 0;

    [[nodiscard]] static Allocations so_far();
    [[nodiscard]] Allocations operator-(const Allocations& earlier) const {
        return {host - earlier.host, device - earlier.device};
    }
};

}  // namespace easel::bench
