// What the plugins for data files share. Whoever opens the file defines the macros.
#pragma once

#ifndef DATA_TYPE
#define DATA_TYPE float
#define DATA_CHANNELS 1
#define VALUE_TYPE float
#endif

constexpr int channels = DATA_CHANNELS;  // How many Numbers an element has.
using Number = DATA_TYPE;                // What the input holds.
using Value = VALUE_TYPE;                // What is computed from it.

// The element under a pixel's centre. Unless the screen is given another size, that is the element at the same place.
__device__ inline const Number* element_under(int2 at, int2 size, const Number* data, int2 cells) {
    const long long x = (2LL * at.x + 1) * cells.x / (2LL * size.x);
    const long long y = (2LL * at.y + 1) * cells.y / (2LL * size.y);
    return data + (y * cells.x + x) * channels;
}
