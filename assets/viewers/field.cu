/* easel
description = "A 2D array, with a colour for each value."
size = ["data.width", "data.height"]
range = "auto"
colormap = "viridis"
partial = true  # So that data of one value is not taken for a mistake.

[inputs.data]

[[passes]]
kernel = "field"
args = { cells = ["data.width", "data.height"] }
*/
#include "element.h"

__device__ Value field(int2 at, int2 size, const Number* data, int2 cells) {
    return *element_under(at, size, data, cells);
}
