#pragma once

#include <gtest/gtest.h>

#include <cstring>
#include <random>

#include "core/numbers.h"
#include "easel/host_array.h"

namespace easel::tests {

/// Values from the whole range of an integer type, or of many magnitudes and both signs.
inline HostArray pattern(const Layout& layout, unsigned seed) {
    HostArray array(layout);
    std::mt19937 random(seed);
    const Scalar scalar = layout.format.scalar;
    const auto [lowest, highest] = range_of(scalar);
    for (std::size_t at = 0; at < layout.size_bytes(); at += size_bytes(scalar)) {
        const double unit = static_cast<double>(random()) / std::mt19937::max();
        const double real = (unit - 0.5) * (1U << random() % 16);
        store_scalar(&array.bytes()[at], scalar, is_float(scalar) ? real : lowest + unit * (highest - lowest));
    }
    return array;
}

inline void expect_bytes(const void* found, const HostArray& expected, const char* what) {
    EXPECT_EQ(std::memcmp(found, expected.bytes().data(), expected.bytes().size()), 0)
        << what << ", " << expected.layout().dimensions << "D " << expected.format().name() << ", width "
        << expected.extent().width;
}

/// Odd, so that no row is aligned.
inline Extent odd_extent(int dimensions) { return {37, dimensions > 1 ? 5 : 1, dimensions > 2 ? 3 : 1}; }

}  // namespace easel::tests
