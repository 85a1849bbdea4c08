#include "present/host_points.h"

#include <cmath>
#include <random>

#include "core/numbers.h"
#include "engine/camera.h"
#include "present/presenter.h"
#include "usage.h"

namespace easel::present {
namespace {

/// Points before, beside and behind the camera, and some that are nowhere.
std::vector<float> scattered_positions(std::size_t count, std::mt19937& random) {
    std::vector<float> numbers(4 * count);
    std::ranges::generate(numbers, [&] { return std::uniform_real_distribution<float>(-1.7f, 1.7f)(random); });
    numbers[0] = NAN;
    numbers[5] = INFINITY;
    numbers[8] = 1e30f;
    numbers[14] = 50;
    return numbers;
}

HostArray random_colors(int count, Format format, std::mt19937& random) {
    HostArray colors({{count, 1}, 1, format});
    // Floats run past both ends of the range.
    std::uniform_real_distribution<double> values(-0.2,
                                                  is_float(format.scalar) ? 1.2 : range_of(format.scalar).highest);
    for (std::size_t at = 0; at < colors.bytes().size(); at += size_bytes(format.scalar))
        store_scalar(&colors.bytes()[at], format.scalar, values(random));
    return colors;
}

TEST(HostPoints, AreThoseThatGlDraws) {
    const tests::CheckedContext context;
    Presenter presenter(Path::copy, std::nullopt);
    constexpr Extent extent{211, 157};
    constexpr int count = 300;
    std::mt19937 random(1);
    const std::vector<std::uint8_t> background(4 * extent.count(), 40);
    const std::vector<float> positions = scattered_positions(2 * count, random);

    for (const char* format : {"rgba8", "bgra8", "rgb8", "rgba16", "rgba16f", "rgba32f"}) {
        const HostArray colors = random_colors(count, Format::parse(format), random);
        for (const Blend blend : {Blend::none, Blend::alpha, Blend::add}) {
            for (const float size : {0.5f, 2.0f, 7.5f}) {
                const Layout layout{{count, 1}, 1, Format::parse("rgba32f")};
                const std::array shapes{
                    Shape{.positions = &positions[4 * count], .layout = layout, .count = count / 2, .point_size = 5},
                    Shape{Primitive::points, positions.data(), layout, colors.bytes().data(), colors.format(), count,
                          size, blend}};
                Geometry geometry = engine::geometry_for({.yaw = 20, .pitch = 10});
                geometry.shapes = shapes;
                const HostArray drawn = presenter.flatten({.data = background.data(),
                                                           .layout = {extent, 2, rgba8},
                                                           .display = {.alpha = true},
                                                           .geometry = geometry});
                std::vector<std::uint8_t> painted = background;
                paint_points(geometry, painted, extent);

                int covered = 0;
                int wrong = 0;
                for (std::size_t at = 0; at < painted.size(); ++at) {
                    covered += painted[at] != background[at] ? 1 : 0;
                    wrong += std::abs(painted[at] - static_cast<int>(drawn.bytes()[at])) > 2 ? 1 : 0;
                }
                // GL moves a point's centre to a grid of 1/256 of a pixel, and so its rim over some pixels' centres.
                EXPECT_GT(covered, 3000);
                EXPECT_LT(wrong, covered / 100) << format << ", blend " << static_cast<int>(blend) << ", size " << size;
            }
        }
    }
}

TEST(HostPoints, LeaveMeshesToGl) {
    const std::array shapes{Shape{.count = 10, .point_size = 3}, Shape{.primitive = Primitive::mesh, .count = 4}};
    EXPECT_EQ(points_work({std::span(shapes).first(1)}), 250);
    EXPECT_EQ(points_work({shapes}), INFINITY);
}

}  // namespace
}  // namespace easel::present
