/* easel
size = [64, 48]
format = "rgba8"
*/
// What `easel doctor` runs. It has what compilers stumble over in real plugins: the plugin header's templates, and a
// function that a macro defines.
#include <easel/kernel.h>

using namespace easel;

#define SCALED(name, factor) \
    __device__ float2 name(int2 at) { return make_float2(at.x, at.y) * (factor); }
SCALED(halved, 0.5f)

__device__ uchar4 pixel(int2 at) {
    const float2 level = halved(at);
    return make_uchar4(level.x, level.y, 0, 255);
}
