// Sums and extremes of stored values, in double. Host code and CUDA compile the same functions.
#pragma once

#include "core/display.h"

namespace easel {

/// As in NumPy, one NaN makes all four NaN.
struct Totals {
    double sum = 0;
    double squares = 0;
    double least = INFINITY;
    double greatest = -INFINITY;

    EASEL_HOST_DEVICE void add(const Totals& other) {
        sum += other.sum;
        squares += other.squares;
        least = other.least < least ? other.least : least;
        greatest = other.greatest > greatest ? other.greatest : greatest;
    }
    EASEL_HOST_DEVICE void add(double value) { add({value, value * value, value, value}); }
    /// Only a NaN among the values makes their squares NaN.
    [[nodiscard]] double min() const { return std::isnan(squares) ? squares : least; }
    [[nodiscard]] double max() const { return std::isnan(squares) ? squares : greatest; }
};

/// Of each channel, and then of the length of the vector that they make. A root for each element is slow, so the
/// length's extremes are left squared, and it has a sum only if `sums_norm` is asked for.
inline constexpr int reduced_channels = 5;
inline constexpr int norm_channel = reduced_channels - 1;
inline constexpr unsigned sums_norm = 1U << reduced_channels;
using ChannelTotals = std::array<Totals, reduced_channels>;

/// A run of elements, with up to four channels each.
struct Reduction {
    Format format;
    std::size_t first = 0;
    std::size_t count = 0;
    unsigned channels = 0;  ///< Bit c asks for the totals of channel c.
};

EASEL_HOST_DEVICE inline void add_norm(Totals& totals, double squared, unsigned wanted) {
    totals.add({(wanted & sums_norm) != 0 ? std::sqrt(squared) : 0, squared, squared, squared});
}

/// Adds an element to the totals that `wanted` asks for. `load` gives its channels.
template <class Load>
EASEL_HOST_DEVICE inline void add_element(ChannelTotals& totals, int channels, unsigned wanted, Load load) {
    double squares = 0;
    for (int c = 0; c < norm_channel; ++c) {
        if (c >= channels || (wanted & (1U << c | 1U << norm_channel)) == 0) continue;
        const double value = load(c);
        squares += value * value;
        if ((wanted >> c & 1U) != 0) totals[c].add(value);
    }
    if ((wanted >> norm_channel & 1U) != 0) add_norm(totals[norm_channel], squares, wanted);
}

/// `data` starts at the run's first element. The result does not depend on the number of threads. Blocks.
[[nodiscard]] ChannelTotals reduce_on_host(const void* data, const Reduction& what);

}  // namespace easel
