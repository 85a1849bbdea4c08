#pragma once

// sinf and cosf for files with pixel functions, within CUDA's bound of 2 units in the last place.
//
// CUDA's own have branches, which the compiler never lifts out of a loop, so `sinf(time)` would be computed anew for
// each of a thread's pixels. Here all the work comes before the one branch, which leaves large angles to CUDA.

#include "../sine.h"

namespace easel_runtime {

/// Cody and Waite's method, with pi / 2 in three parts. Adding 1.5 * 2^23 rounds to a whole number in the low bits.
__device__ __forceinline__ Angle reduced(float x) {
    const float shifted = fmaf(x, 0.63661975f, 0x1.8p23f);
    const float n = shifted - 0x1.8p23f;
    return {fmaf(n, -0x1.846988p-48f, fmaf(n, -0x1.4442dp-24f, fmaf(n, -0x1.921fb4p0f, x))), __float_as_uint(shifted)};
}

constexpr float large_angle = 32768;

__device__ __noinline__ inline float large_sine(float x) { return sinf(x); }
__device__ __noinline__ inline float large_cosine(float x) { return cosf(x); }

}  // namespace easel_runtime

__device__ __forceinline__ float easel_sinf(float x) {
    const float result = easel_runtime::sine(easel_runtime::reduced(x));
    return fabsf(x) < easel_runtime::large_angle ? result : easel_runtime::large_sine(x);
}

__device__ __forceinline__ float easel_cosf(float x) {
    const float result = easel_runtime::cosine(easel_runtime::reduced(x));
    return fabsf(x) < easel_runtime::large_angle ? result : easel_runtime::large_cosine(x);
}

#define sinf easel_sinf
#define cosf easel_cosf
