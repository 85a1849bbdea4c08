#pragma once

#include "plugin/plan.h"

namespace easel::plugin {

using Dim3 = std::array<unsigned, 3>;

/// What one kernel may be launched with on one device.
struct LaunchLimits {
    unsigned block_threads = 1024;
    Dim3 block{1024, 1024, 64};
    Dim3 grid{2147483647, 65535, 65535};
    std::size_t dynamic_shared_bytes = 0;
};

struct Launch {
    Dim3 grid{1, 1, 1};
    Dim3 block{1, 1, 1};
    std::size_t shared_bytes = 0;
    /// A given block does not divide the target, so some threads lie outside it.
    bool overshoots = false;
};

/// How many neighbouring elements one thread of a pixel function's kernel computes and stores together: enough to
/// fill a word. Longer runs cost more in shuffling than their wider stores save.
[[nodiscard]] constexpr int pixel_run_length(Format format) {
    const std::size_t bytes = format.element_bytes();
    return bytes == 1 || bytes == 2 ? static_cast<int>(4 / bytes) : 1;
}

/// The shape of a step's launch, given the current slots. Throws Error, naming the limit, if the device cannot take it.
[[nodiscard]] Launch shape_launch(const Plan& plan, const Pass& pass, const Step& step, std::span<const double> slots,
                                  const LaunchLimits& limits);

[[nodiscard]] std::string to_string(const Dim3& shape);

}  // namespace easel::plugin
