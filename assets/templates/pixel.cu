/* easel
[params]
rings = { default = 8, min = 1, max = 40, help = "Rings across the picture" }
tint = { default = [1.0, 0.6, 0.2], color = true }
*/
#include <easel/kernel.h>

using namespace easel;

// Returns one pixel. Arguments are filled in by name: `uv`, `size` and `time` are built in, and the others are the
// parameters above. Save the file and the picture changes.
__device__ float3 pixel(float2 uv, float2 size, float time, float rings, float3 tint) {
    const float radius = length((uv - 0.5f) * size / size.y);
    return tint * (0.5f + 0.5f * cosf(2 * pi * rings * radius - 3 * time));
}
