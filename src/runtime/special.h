#pragma once

// Follows the prelude in a specialized build. The user's kernels become plain functions, and each is called by a
// generated kernel that first sets some of the arguments to constants.

namespace easel_runtime {

/// Overwrites `Size` bytes of an argument with the low bytes of `bits`.
template <int Offset, int Size, class T>
__device__ __forceinline__ void fix(T& argument, unsigned long long bits) {
    memcpy(reinterpret_cast<char*>(&argument) + Offset, &bits, Size);
}

}  // namespace easel_runtime

#undef EASEL_GLOBAL
#ifdef EASEL_CPU
#define EASEL_GLOBAL __attribute__((flatten))
#define EASEL_LAUNCH_BOUNDS(...)
#else
#define EASEL_GLOBAL __attribute__((global))
#define EASEL_LAUNCH_BOUNDS(...) __attribute__((launch_bounds(__VA_ARGS__)))
#undef __global__
#define __global__ __device__ __attribute__((always_inline))
#undef __launch_bounds__
#define __launch_bounds__(...)
#undef __grid_constant__
#define __grid_constant__
#endif
