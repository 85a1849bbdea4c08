/* easel
description = "A picture, as it is."
size = ["data.width", "data.height"]
partial = true  # So that data of one value is not taken for a mistake.

[inputs.data]

[[passes]]
kernel = "picture"
args = { cells = ["data.width", "data.height"] }
*/
#include "element.h"

__device__ Value picture(int2 at, int2 size, const Number* data, int2 cells) {
    return *element_under(at, size, data, cells);
}
