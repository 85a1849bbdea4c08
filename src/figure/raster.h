#pragma once

#include "easel/host_array.h"
#include "figure/drawing.h"

namespace easel::figure {

/// Where a drawing's picture lies, in pixels.
struct Frame {
    int left = 0;
    int top = 0;
    Extent size;
    int line_pixels = 0;
};

/// Paints over an opaque RGBA8 image. Any thread may call it. Throws Error if there is text and no font.
void paint(const Drawing& drawing, const Frame& frame, HostArray& image);

/// `over` on an opaque colour, with its alpha multiplied by `coverage`.
[[nodiscard]] Color blended(Color under, Color over, double coverage = 1);

}  // namespace easel::figure
