// The inspected picture's values along a line.
#pragma once

#include "source/inspection.h"
#include "source/series.h"

namespace easel::control {

/// Two ends, as fractions of the picture as it is shown.
using ProfileLine = std::array<std::array<double, 2>, 2>;

/// About one point for each element that the line crosses, interpolated between elements.
class LineProfile {
public:
    static constexpr int most_points = 4096;

    LineProfile(const source::Snapshot& snapshot, const ProfileLine& line);

    /// Against the distance from the first end: the displayed channel, or else each one.
    [[nodiscard]] std::vector<source::Series> series() const;
    /// Where its ends are, such as "from 0, 0.5 to 2, 0.5".
    [[nodiscard]] std::string ends_text() const;
    /// The distance, x, y and the values of each point.
    [[nodiscard]] std::string csv() const;

private:
    [[nodiscard]] std::array<double, 3> distance_and_position(std::size_t point) const;

    ProfileLine ends_{};  ///< In the units of the axes, or else in elements.
    bool is_log_;
    std::vector<std::string> names_;
    std::vector<std::vector<double>> values_;  ///< For each name, as stored.
};

}  // namespace easel::control
