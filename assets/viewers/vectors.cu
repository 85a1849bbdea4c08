/* easel
description = "A 2D array of vectors or complex numbers, with a colour for each length."
size = ["data.width", "data.height"]
range = "auto"
colormap = "viridis"

[params]
show = { choices = ["length", "x", "y", "angle"], help = "Of a complex number, x is the real part and y the imaginary" }

[inputs.data]

[[passes]]
kernel = "vectors"
args = { cells = ["data.width", "data.height"] }
*/
#include "element.h"

__device__ Value vectors(int2 at, int2 size, const Number* data, int2 cells, int show) {
    const Number* element = element_under(at, size, data, cells);
    const Value x = element[0];
    const Value y = element[1];
    switch (show) {
        case 0: return hypot(x, y);
        case 1: return x;
        case 2: return y;
        default: return atan2(y, x);
    }
}
