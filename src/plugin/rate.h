#pragma once

#include <cmath>
#include <string>

#include "plugin/value.h"

namespace easel::plugin {

/// How fast frames are computed while a plugin plays in a viewer.
struct Rate {
    static constexpr double least = 0.001;
    static constexpr double most = 1e9;

    /// 0 for one frame for each picture that is shown; infinite for as many as the device can compute.
    double frames_per_second = 0;

    /// Whether the engine goes on without waiting for a viewer.
    [[nodiscard]] bool is_free() const { return frames_per_second > 0; }
    [[nodiscard]] bool is_max() const { return std::isinf(frames_per_second); }
    /// As `read_rate` takes it.
    [[nodiscard]] std::string text() const;

    friend bool operator==(const Rate&, const Rate&) = default;
};

/// Reads "display", "max" or a number, which may be text too. Throws Error, with the value's place.
[[nodiscard]] Rate read_rate(const Value& value);

}  // namespace easel::plugin
