#pragma once

// The operations that CUDA rounds exactly once, whatever is next to them, and with fast_math too.

/// Nothing defines this, so its address is a zero that the compiler cannot know.
extern "C" [[gnu::weak]] const char easel_undefined;

namespace easel_cpu {

/// Keeps fast_math from rearranging an expression across `x`. It also keeps a loop from being vectorized.
template <class Real>
inline Real sealed(Real x) {
#ifdef __ASSOCIATIVE_MATH__
    asm("" : "+r"(x));
#endif
    return x;
}

inline float unknown(unsigned bits) {
    return __builtin_bit_cast(float, bits | static_cast<unsigned>(reinterpret_cast<size_t>(&easel_undefined)));
}

#ifdef __FP_FAST_FMA
// GCC fuses any product with any sum, but never takes a fused operation apart. So x + y is written as x * 1 + y, and
// x * y as x * y + -0. Each is still one instruction, in vector loops too, where GCC drops __builtin_assoc_barrier.
template <class Real>
inline Real sum(Real x, Real y) {
    return fma(x, static_cast<Real>(unknown(0x3F800000)), y);
}
template <class Real>
inline Real product(Real x, Real y) {
    return fma(x, y, static_cast<Real>(unknown(0x80000000)));
}
#else
template <class Real>
inline Real sum(Real x, Real y) {
    return sealed(sealed(x) + sealed(y));
}
template <class Real>
inline Real product(Real x, Real y) {
    return sealed(sealed(x) * sealed(y));
}
#endif

}  // namespace easel_cpu

inline float __fadd_rn(float x, float y) { return easel_cpu::sum(x, y); }
inline float __fsub_rn(float x, float y) { return easel_cpu::sum(x, -y); }
inline float __fmul_rn(float x, float y) { return easel_cpu::product(x, y); }
inline float __fmaf_rn(float x, float y, float z) { return fmaf(x, y, z); }
inline double __dadd_rn(double x, double y) { return easel_cpu::sum(x, y); }
inline double __dmul_rn(double x, double y) { return easel_cpu::product(x, y); }
inline double __fma_rn(double x, double y, double z) { return fma(x, y, z); }

// A division by a power of two becomes a product, which could be fused.
inline float __fdiv_rn(float x, float y) { return __fmul_rn(easel_cpu::sealed(x) / easel_cpu::sealed(y), 1); }
inline float __frcp_rn(float x) { return easel_cpu::sealed(1 / easel_cpu::sealed(x)); }
inline float __fsqrt_rn(float x) { return sqrtf(x); }
inline float __frsqrt_rn(float x) { return static_cast<float>(1 / sqrt(static_cast<double>(x))); }
