// Noise from cuRAND, whose header takes a compiler longer than any of the gallery's plugins.

#include <curand_kernel.h>

__device__ float3 pixel(int2 at, int2 size, int frame) {
    curandStatePhilox4_32_10_t state;
    curand_init(frame, at.y * size.x + at.x, 0, &state);
    const float grey = 0.5f + 0.1f * curand_normal(&state);
    return {grey, grey, curand_uniform(&state)};
}
