#include "fields.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace easel::bench {
namespace {

/// A rectangle of a field. Beyond its edges it repeats them.
class Patch {
public:
    Patch(const HostArray& field, int left, int top, Extent size) : size_(size) {
        cells_.reserve(size.count());
        for (int y = 0; y < size.height; ++y) {
            for (int x = 0; x < size.width; ++x) cells_.push_back(field.at(left + x, top + y));
        }
    }

    [[nodiscard]] double at(int x, int y) const {
        return cells_[std::clamp(y, 0, size_.height - 1) * size_.width + std::clamp(x, 0, size_.width - 1)];
    }
    [[nodiscard]] double around(int x, int y) const {
        return at(x - 1, y) + at(x + 1, y) + at(x, y - 1) + at(x, y + 1);
    }

    /// Replaces every cell at once, `steps` times over.
    template <class Rule>
    void evolve(int steps, Rule rule) {
        std::vector<double> next(cells_.size());
        for (int step = 0; step < steps; ++step) {
            for (int y = 0; y < size_.height; ++y) {
                for (int x = 0; x < size_.width; ++x) next[y * size_.width + x] = rule(x, y);
            }
            cells_.swap(next);
        }
    }

private:
    Extent size_;
    std::vector<double> cells_;
};

}  // namespace

Check check_jacobi(const HostArray& before, const HostArray& after, double time) {
    const double border = std::fmod(static_cast<float>(time), 1.0F);
    Patch field(before, 0, 0, before.extent());
    field.evolve(jacobi_sweeps, [&](int x, int y) {
        return std::min(x, y) == 0 || std::max(x, y) == jacobi_side - 1 ? border : field.around(x, y) / 4;
    });
    Tally tally(5e-6);
    visit_sample(after.extent(), 1 << 16, [&](int x, int y) { tally.add(after.at(x, y), field.at(x, y), x, y); });
    return tally.verdict();
}

Check check_heat(const HostArray& before, const HostArray& after, int steps) {
    // Wide enough to cross the seams between a fused kernel's tiles.
    constexpr int side = 160;
    const int width = before.extent().width;
    const int height = before.extent().height;
    std::array<int, 2> liveliest{};
    double most_change = 0;
    visit_sample(before.extent(), 50000, [&](int x, int y) {
        const double change = std::abs(after.at(x, y) - before.at(x, y));
        if (change > most_change) liveliest = {x, y};
        most_change = std::max(most_change, change);
    });
    constexpr double tolerance = 1e-5;
    if (most_change < 10 * tolerance) return {false, "the frame changed too little to tell whether it is right"};

    Tally tally(tolerance);
    for (const auto& [centre_x, centre_y] : {liveliest, std::array{0, 0}, std::array{width, height}}) {
        // Heat moves one cell a step, so a margin of that many keeps the patch's false edges out of what is compared.
        const auto span = [&](int centre, int reach, int cells) {
            return std::array{std::max(0, centre - reach), std::min(cells, centre + reach)};
        };
        const auto [left, right] = span(centre_x, side / 2 + steps, width);
        const auto [top, bottom] = span(centre_y, side / 2 + steps, height);
        Patch patch(before, left, top, {right - left, bottom - top});
        patch.evolve(steps,
                     [&](int x, int y) { return patch.at(x, y) + 0.2 * (patch.around(x, y) - 4 * patch.at(x, y)); });
        const auto [first_x, end_x] = span(centre_x, side / 2, width);
        const auto [first_y, end_y] = span(centre_y, side / 2, height);
        for (int y = first_y; y < end_y; ++y) {
            for (int x = first_x; x < end_x; ++x) tally.add(after.at(x, y), patch.at(x - left, y - top), x, y);
        }
    }
    return tally.verdict();
}

Check check_gravity(const Bodies& before, const Bodies& after, const GravityStep& step) {
    std::vector<std::array<double, 4>> bodies(before.positions.extent().count());
    for (int i = 0; i < std::ssize(bodies); ++i) {
        for (int c = 0; c < 4; ++c)
            bodies[i][c] =
                before.positions.at(i, 0, 0, c) + (c < 3 ? step.drift_seconds * before.velocities.at(i, 0, 0, c) : 0);
    }
    // Accelerations are about 1. The error is that of a long sum of floats, and of subtracting two velocities.
    Tally tally(2e-3);
    visit_sample(before.positions.extent(), 100, [&](int i, int) {
        std::array<double, 3> pull{};
        for (const auto& other : bodies) {
            const std::array r{other[0] - bodies[i][0], other[1] - bodies[i][1], other[2] - bodies[i][2]};
            const double squared = r[0] * r[0] + r[1] * r[1] + r[2] * r[2] + step.softening_squared;
            for (int c = 0; c < 3; ++c) pull[c] += r[c] * other[3] / (squared * std::sqrt(squared));
        }
        const double scale = std::max(1.0, std::hypot(pull[0], pull[1], pull[2]));
        for (int c = 0; c < 3; ++c) {
            const double found = (after.velocities.at(i, 0, 0, c) - before.velocities.at(i, 0, 0, c)) / step.seconds;
            tally.add(found / scale, pull[c] / scale, i, c);
        }
    });
    return tally.verdict();
}

}  // namespace easel::bench
