/* easel
description = "A 1D array, as a line for each channel."

[inputs.data]

[buffers.spans]
size = ["screen.width", "4"]

[[passes]]
kernel = "measure_column"
target = "spans"
once = true
args = { n = "data.count" }

[[passes]]
kernel = "draw_lines"
*/
#include <easel/kernel.h>

#include "element.h"

using namespace easel;

// How far down the picture one channel's line reaches in one column of pixels, from 0 to 1: the least, then the
// greatest. Element i lies i + 1/2 of n steps across. `edges` has the values at the top and at the bottom.
__device__ float2 measure_column(int2 at, int2 size, const Number* data, long long n, double2 edges) {
    float2 span{2, -1};
    if (at.y >= channels) return span;
    const auto value = [&](long long i) { return static_cast<double>(data[i * channels + at.y]); };
    const auto include = [&](double v) {
        const auto depth = static_cast<float>((v / 2 - edges.x / 2) / (edges.y / 2 - edges.x / 2));
        if (isfinite(v)) span = {fminf(span.x, depth), fmaxf(span.y, depth)};
    };
    const auto include_between = [&](double place) {
        if (place < 0 || place >= n - 1) return;
        const auto i = static_cast<long long>(place);
        include(value(i) + (place - i) * (value(i + 1) - value(i)));
    };
    const double left = static_cast<double>(at.x) * n / size.x - 0.5;
    const double right = (at.x + 1.0) * n / size.x - 0.5;
    include_between(left);
    include_between(right);
    for (auto i = static_cast<long long>(ceil(left)); i <= right && i < n; ++i) include(value(i));
    return span;
}

__device__ float3 draw_lines(int2 at, int2 size, const float2* spans) {
    const float3 inks[] = {{0.1f, 0.4f, 0.75f}, {0.9f, 0.45f, 0.1f}, {0.15f, 0.6f, 0.25f}, {0.75f, 0.15f, 0.2f}};
    float3 color{1, 1, 1};
    for (int channel = 0; channel < channels; ++channel) {
        // The line is two pixels wide, so the columns on either side count too.
        float cover = 0;
        for (int x = max(at.x - 1, 0); x <= min(at.x + 1, size.x - 1); ++x) {
            const float2 span = spans[channel * size.x + x] * static_cast<float>(size.y);
            const float gap = fmaxf(0, fmaxf(span.x - at.y - 0.5f, at.y + 0.5f - span.y));
            cover = fmaxf(cover, 1.5f - hypotf(gap, static_cast<float>(x - at.x)));
        }
        color = mix(color, inks[channel], fminf(cover, 1));
    }
    return color;
}
