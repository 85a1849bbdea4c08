#pragma once

// Precedes a plugin's code on CUDA.

#ifdef __CUDACC_RTC__
// nvcc's implicit headers define these, so kernels use them without an include.
#define M_PI 3.14159265358979323846
#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fc00000)
#else
#include "dropped.h"
#endif

namespace easel_runtime {

__device__ __forceinline__ unsigned short float_to_half_bits(float value) {
    unsigned short bits = 0;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
    return bits;
}

/// For 0 to 2^23. Adding 2^23 leaves the whole part in the mantissa, at full rate; a conversion runs at a quarter.
__device__ __forceinline__ unsigned round_down(float value) {
    return __float_as_uint(__fadd_rd(value, 8388608.0f)) & 0x7FFFFFU;
}

/// `place` / `side`, where a loop can keep the reciprocal. Markstein's correction gives the digits of a division.
__device__ __forceinline__ float fraction_of(float place, float side) {
    const float reciprocal = __frcp_rn(side);
    const float rough = place * reciprocal;
    return fmaf(fmaf(-side, rough, place), reciprocal, rough);
}

}  // namespace easel_runtime

#include "../pixel.h"
#ifdef EASEL_PIXEL_LOOPS
#include "sines.h"
#endif

namespace easel_runtime {

/// Computes `Run` neighbours from `x` on, and stores them together where they are whole and aligned.
template <int Run, class Element, class Function>
__device__ __forceinline__ void fill_run(Element* row, unsigned x, unsigned width, Function at) {
    using Bits = Nth<sizeof(Element) / 2, TypeList<Indices<0, 1, 2>, unsigned char, unsigned short, unsigned>>;
    Pack<Bits, Run> run{};
    const unsigned count = width - x < Run ? width - x : Run;
    const bool whole = count == Run && reinterpret_cast<size_t>(row) % sizeof run == 0;
#pragma unroll 1
    for (unsigned i = 0; i < count; ++i) {
        const Element element = at(x + i);
        if (!whole) row[x + i] = element;
        // Shifting keeps the run in registers, where indexing it by i would not.
        for (int later = 1; later < Run; ++later) run.parts[later - 1] = run.parts[later];
        memcpy(&run.parts[Run - 1], &element, sizeof element);
    }
    if (whole) *reinterpret_cast<Pack<Bits, Run>*>(row + x) = run;
}

/// Covers the target with any launch shape. No loop is unrolled: each copy of the pixel function adds to the time from
/// a save to its pixels.
template <int Run, class Function>
__device__ __forceinline__ void fill(void* out, int width, int height, int depth, Function element) {
    auto* const elements = static_cast<decltype(element(Place{}))*>(out);
#pragma unroll 1
    for (unsigned z = blockIdx.z * blockDim.z + threadIdx.z; z < depth; z += gridDim.z * blockDim.z) {
#pragma unroll 1
        for (unsigned y = blockIdx.y * blockDim.y + threadIdx.y; y < height; y += gridDim.y * blockDim.y) {
            // A target has fewer than 2^31 elements, and 64-bit products would cost a dozen instructions a pixel.
            const unsigned first = (z * height + y) * width;
            const auto at = [&](unsigned x) EASEL_INLINED {
                return element(Place{static_cast<int>(x), static_cast<int>(y), static_cast<int>(z), width, height});
            };
#pragma unroll 1
            for (unsigned x = (blockIdx.x * blockDim.x + threadIdx.x) * Run; x < width;
                 x += gridDim.x * blockDim.x * Run) {
                if constexpr (Run == 1) elements[first + x] = at(x);
                if constexpr (Run > 1) fill_run<Run>(elements + first, x, width, at);
            }
        }
    }
}

}  // namespace easel_runtime

#define EASEL_KEEP(name, ...) __device__ auto name = &__VA_ARGS__;
#define EASEL_ENTRY(name, cooperative, ...) EASEL_KEEP(name, __VA_ARGS__)
// A kernel whose address is taken needs more registers, and the name of this one is known.
#define EASEL_PIXEL_ENTRY(...)
