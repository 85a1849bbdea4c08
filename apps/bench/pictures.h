#pragma once

// The right answers for pictures, worked out on the host in double precision, for a sample of the pixels.

#include "check.h"

namespace easel::bench {

/// The level, 0 to 255, of the gallery's wave with its default parameters.
[[nodiscard]] double wave_level(double y, int width, double time);

/// `pixels` is RGBA8, and holds every `row_step`th row of the picture.
[[nodiscard]] Check check_wave(const HostArray& pixels, double time, int row_step = 1);
/// The gallery's ripple with its default parameters, as RGBA8.
[[nodiscard]] Check check_ripple(const HostArray& pixels, double time);

/// A part of the plane, in square pixels.
struct MandelbrotView {
    double centre_x = 0;
    double centre_y = 0;
    double width = 0;
    int iterations = 0;
};

/// The colours of the gallery's mandelbrot, against those of a plain loop's escape counts.
[[nodiscard]] Check check_mandelbrot_colors(const HostArray& pixels, const MandelbrotView& view);
/// RGBA8 with the escape count's low byte in red and its high byte in green, and 0 inside the set.
[[nodiscard]] Check check_mandelbrot_counts(const HostArray& pixels, const MandelbrotView& view);

}  // namespace easel::bench
