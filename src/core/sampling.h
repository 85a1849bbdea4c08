// A picture's values between its elements. Host code and CUDA compile the same function.
#pragma once

#include <vector>

#include "core/display.h"

namespace easel {

/// Evenly spaced points, row by row. Element (i, j) is at x = i, y = j.
struct Lattice {
    int columns = 1;
    int rows = 1;
    std::array<double, 2> first{};
    std::array<double, 2> across{};  ///< From one column to the next.
    double down = 0;                 ///< In y, from one row to the next.
    int channel = 0;

    [[nodiscard]] EASEL_HOST_DEVICE std::size_t count() const { return static_cast<std::size_t>(columns) * rows; }
};

/// Interpolated between the four nearest elements; outside them, as at the edge. Normalized formats give 0..1.
EASEL_HOST_DEVICE inline double lattice_value(const void* data, const Layout& layout, const Lattice& lattice,
                                              std::size_t index) {
    const std::size_t row = index / lattice.columns;
    const auto column = static_cast<double>(index % lattice.columns);
    const auto within = [](double position, int count) { return fmin(fmax(position, 0.0), count - 1.0); };
    const double x = within(lattice.first[0] + column * lattice.across[0], layout.extent.width);
    const double y = within(lattice.first[1] + column * lattice.across[1] + static_cast<double>(row) * lattice.down,
                            layout.extent.height);
    const auto left = static_cast<std::size_t>(x);
    const auto top = static_cast<std::size_t>(y);
    double value = 0;
    for (unsigned corner = 0; corner < 4; ++corner) {
        const unsigned right = corner % 2;
        const unsigned below = corner / 2;
        const double weight =
            (1 - fabs(x - static_cast<double>(left + right))) * (1 - fabs(y - static_cast<double>(top + below)));
        // A neighbour that has no weight may be outside the picture, or NaN.
        if (weight <= 0) continue;
        const std::size_t element = (top + below) * layout.extent.width + left + right;
        value += weight * load_channel<double>(data, layout.format, element * layout.format.channels + lattice.channel);
    }
    return value;
}

/// Every point's value, from a 2D picture in host memory.
[[nodiscard]] std::vector<double> sample_picture(const void* data, const Layout& layout, const Lattice& lattice);

}  // namespace easel
