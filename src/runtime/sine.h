#pragma once

// The part of sinf and cosf that the GPU and the CPU share.

namespace easel_runtime {

/// An angle of `quarters` * pi / 2 + `rest`, where the rest is about pi / 4 at most.
struct Angle {
    float rest;
    unsigned quarters;
};

/// Taylor's series of both functions, one of which is picked without a branch.
__device__ __forceinline__ float sine(Angle angle) {
    const float r = angle.rest;
    const float s = r * r;
    const float odd = fmaf(fmaf(fmaf(1.0f / 362880, s, -1.0f / 5040), s, 1.0f / 120), s, -1.0f / 6);
    const float even = fmaf(fmaf(fmaf(1.0f / 40320, s, -1.0f / 720), s, 1.0f / 24), s, -0.5f);
    // Adding 0 makes the sine of -0 come out as -0.
    const unsigned of_sine = __float_as_uint(fmaf(odd, fmaf(s, r, 0.0f), r));
    const unsigned of_cosine = __float_as_uint(fmaf(even, s, 1.0f));
    const unsigned swapped = 0U - (angle.quarters & 1U);
    return __uint_as_float(((of_sine & ~swapped) | (of_cosine & swapped)) ^ (angle.quarters & 2U) << 30U);
}

__device__ __forceinline__ float cosine(Angle angle) { return sine({angle.rest, angle.quarters + 1}); }

}  // namespace easel_runtime
