#include "pictures.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <numbers>
#include <utility>

namespace easel::bench {
namespace {

using Point = std::complex<double>;
using Color = std::array<double, 3>;
using std::numbers::pi;

Color ripple_color(Point p, double time) {
    constexpr double k = 2 * pi / 0.075;
    double height = 0;
    Point slope;
    for (int source = 0; source < 3; ++source) {
        const Point offset = p - std::polar(0.36, 2 * pi * source / 3);
        const double r = std::abs(offset);
        const Point wave = std::polar(1 / std::sqrt(1 + k * r), k * r - 2 * pi * 0.8 * time);
        height += wave.real();
        slope += offset * wave.imag() / (r + 1e-3);
    }
    const double facing = std::max(0.0, (1.3 - 0.25 * slope.real() - 0.36 * slope.imag()) /
                                            std::hypot(slope.real(), slope.imag(), 1.3) / std::hypot(0.25, 0.36, 1.0));
    const double depth = std::clamp((1.3 - 0.7 * p.real() - p.imag()) / 2.2, 0.0, 1.0);
    const auto channel = [&](double deep, double shallow, double sheen, double glint) {
        return std::lerp(deep, shallow, depth * depth * (3 - 2 * depth)) * (0.95 + 0.75 * height) +
               sheen * std::pow(facing, 24) + glint * std::pow(facing, 200);
    };
    return {channel(0.01, 0.04, 0.25, 0.9), channel(0.13, 0.52, 0.4, 0.75), channel(0.3, 0.6, 0.42, 0.55)};
}

struct Escape {
    int steps = 0;  ///< 0 for a point that stays.
    double squared = 0;
};

Escape escape(Point c, int iterations, double far_squared) {
    double x = c.real();
    double y = c.imag();
    for (int steps = 1; steps <= iterations; ++steps) {
        if (x * x + y * y > far_squared) return {steps, x * x + y * y};
        y = 2 * std::exchange(x, x * x - y * y + c.real()) * y + c.imag();
    }
    return {};
}

/// Visits pixels whose count is the same a few float roundings away. At the others, no two float loops agree.
void visit_escapes(Extent extent, const MandelbrotView& view, double far_squared,
                   const std::function<void(int x, int y, Escape)>& visit) {
    const double pixel = view.width / extent.width;
    visit_sample(extent, 3000, [&](int x, int y) {
        const Point c(view.centre_x + pixel * (x + 0.5 - extent.width / 2.0),
                      view.centre_y - pixel * (y + 0.5 - extent.height / 2.0));
        const Escape found = escape(c, view.iterations, far_squared);
        const auto agrees = [&](Point nudge) {
            return escape(c + 3e-7 * nudge, view.iterations, far_squared).steps == found.steps;
        };
        if (agrees({1, 1}) && agrees({-1, 1}) && agrees({0, -1})) visit(x, y, found);
    });
}

Color mandelbrot_color(Escape found) {
    if (found.steps == 0) return {};
    constexpr std::array<Color, 6> stops{
        {{0.02, 0.03, 0.14}, {0.05, 0.22, 0.5}, {0.3, 0.66, 0.85}, {1, 0.97, 0.86}, {1, 0.62, 0.12}, {0.5, 0.1, 0.16}}};
    const double smooth = std::max(0.0, found.steps + 1 - std::log2(std::log2(found.squared)));
    const double position = 6 * 0.42 * std::log2(1 + smooth / 12);
    const auto stop = static_cast<std::size_t>(position);
    Color color;
    for (int c = 0; c < 3; ++c)
        color[c] = std::lerp(stops[stop % 6][c], stops[(stop + 1) % 6][c], position - std::floor(position));
    return color;
}

}  // namespace

double wave_level(double y, int width, double time) { return 255 * std::abs(std::sin(4 * pi * y / width + time)); }

Check check_wave(const HostArray& pixels, double time, int row_step) {
    // A kernel may round down.
    Tally tally(1.1);
    visit_sample(pixels.extent(), 20000, [&](int x, int y) {
        const double expected = wave_level(y * row_step, pixels.extent().width, time);
        for (int c = 0; c < 3; ++c) tally.add(pixels.at(x, y, 0, c), expected, x, y * row_step);
    });
    return tally.verdict();
}

Check check_ripple(const HostArray& pixels, double time) {
    const Extent size = pixels.extent();
    Tally tally(1);
    visit_sample(size, 20000, [&](int x, int y) {
        const Point p = Point(x + 0.5 - size.width / 2.0, y + 0.5 - size.height / 2.0) / (1.0 * size.height);
        const Color expected = ripple_color(p, static_cast<float>(time));
        for (int c = 0; c < 3; ++c) tally.add(pixels.at(x, y, 0, c), 255 * std::clamp(expected[c], 0.0, 1.0), x, y);
    });
    return tally.verdict();
}

Check check_mandelbrot_colors(const HostArray& pixels, const MandelbrotView& view) {
    const bool is_bytes = pixels.format().scalar == Scalar::u8;
    Tally tally(is_bytes ? 0.003 : 0.001, 0.005);
    visit_escapes(pixels.extent(), view, 65536, [&](int x, int y, Escape found) {
        const Color expected = mandelbrot_color(found);
        for (int c = 0; c < 3; ++c) tally.add(pixels.at(x, y, 0, c) / (is_bytes ? 255 : 1), expected[c], x, y);
    });
    return tally.verdict();
}

Check check_mandelbrot_counts(const HostArray& pixels, const MandelbrotView& view) {
    Tally tally(0, 0.005);
    visit_escapes(pixels.extent(), view, 4, [&](int x, int y, Escape found) {
        tally.add(pixels.at(x, y, 0, 0) + 256 * pixels.at(x, y, 0, 1), found.steps, x, y);
    });
    return tally.verdict();
}

}  // namespace easel::bench
