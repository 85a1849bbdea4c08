#pragma once

// The device functions that C's maths library lacks. The fast approximate ones are more exact here.

inline int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
inline float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }

#include "maths.h"
#include "rounding.h"

#define EASEL_MIN_MAX(Result, A, B)                                                                           \
    inline Result min(A a, B b) { return static_cast<Result>(b) < static_cast<Result>(a) || a != a ? b : a; } \
    inline Result max(A a, B b) { return static_cast<Result>(b) > static_cast<Result>(a) || a != a ? b : a; }
#define EASEL_MIN_MAX_MIXED(Wide, Narrow) \
    EASEL_MIN_MAX(Wide, Wide, Wide)       \
    EASEL_MIN_MAX(Narrow, Narrow, Narrow) EASEL_MIN_MAX(Wide, Wide, Narrow) EASEL_MIN_MAX(Wide, Narrow, Wide)
EASEL_MIN_MAX_MIXED(unsigned, int)
EASEL_MIN_MAX_MIXED(unsigned long, long)
EASEL_MIN_MAX_MIXED(unsigned long long, long long)
EASEL_MIN_MAX_MIXED(double, float)
#undef EASEL_MIN_MAX_MIXED
#undef EASEL_MIN_MAX
inline unsigned umin(unsigned a, unsigned b) { return min(a, b); }
inline unsigned umax(unsigned a, unsigned b) { return max(a, b); }

inline float rsqrtf(float x) { return 1.0f / sqrtf(x); }
inline float rsqrt(float x) { return rsqrtf(x); }
inline double rsqrt(double x) { return 1.0 / sqrt(x); }
inline float rcbrtf(float x) { return 1.0f / cbrtf(x); }

namespace easel_cpu {
/// In double precision, where no float's square overflows or underflows.
template <class... Floats>
inline double length(Floats... parts) {
    return sqrt((... + (static_cast<double>(parts) * parts)));
}

/// An infinite part decides a length, even if another part is NaN.
template <class... Floats>
inline float if_infinite(float special, double ordinary, Floats... parts) {
    return choose((... | (fabsf(parts) == INFINITY)), special, static_cast<float>(ordinary));
}
}  // namespace easel_cpu
inline float rhypotf(float x, float y) { return easel_cpu::if_infinite(0, 1 / easel_cpu::length(x, y), x, y); }
inline float norm3df(float x, float y, float z) {
    return easel_cpu::if_infinite(INFINITY, easel_cpu::length(x, y, z), x, y, z);
}
inline float norm4df(float x, float y, float z, float w) {
    return easel_cpu::if_infinite(INFINITY, easel_cpu::length(x, y, z, w), x, y, z, w);
}
inline float rnorm3df(float x, float y, float z) {
    return easel_cpu::if_infinite(0, 1 / easel_cpu::length(x, y, z), x, y, z);
}

inline float normcdff(float x) { return static_cast<float>(0.5 * erfc(x * -M_SQRT1_2)); }
inline float fdividef(float x, float y) { return x / y; }
inline float __saturatef(float x) { return easel_cpu::choose(x > 0, easel_cpu::choose(x < 1, x, 1), 0); }

// CUDA has these overloads for floats. As templates, they give way to a plugin's own, and to the library's for
// integers.
#define EASEL_FLOAT_FORM(name, parameters, ...) \
    template <class = void>                     \
    constexpr float name parameters {           \
        return static_cast<float>(__VA_ARGS__); \
    }
EASEL_FLOAT_FORM(exp10, (float x), exp10f(x))
EASEL_FLOAT_FORM(j0, (float x), j0f(x))
EASEL_FLOAT_FORM(j1, (float x), j1f(x))
EASEL_FLOAT_FORM(y0, (float x), y0f(x))
EASEL_FLOAT_FORM(y1, (float x), y1f(x))
EASEL_FLOAT_FORM(jn, (int order, float x), jnf(order, x))
EASEL_FLOAT_FORM(yn, (int order, float x), ynf(order, x))

// Newer C libraries declare some of these names, so the macros keep ours apart from theirs.
namespace easel_cpu {
/// The part of x beyond the nearest multiple of 2, from -1 to 1. It is exact.
inline double half_turns(double x) { return x - 2 * rint(x / 2); }

// Both move the nearest zero of the curve to 0 before they multiply by pi, so that no digits are lost there.
inline double sin_pi(double x) {
    const double whole = rint(fabs(x));
    const double sign = 1 - 2 * fabs(half_turns(whole));
    // Adding 0 turns -0 into 0, so that a zero gets the sign of x.
    return (sin(M_PI * (fabs(x) - whole)) * sign + 0.0) * copysign(1.0, x);
}
inline double cos_pi(double x) { return sin(M_PI * (0.5 - fabs(half_turns(x)))); }
EASEL_FLOAT_FORM(sin_pi, (float x), sin_pi(static_cast<double>(x)))
EASEL_FLOAT_FORM(cos_pi, (float x), cos_pi(static_cast<double>(x)))
}  // namespace easel_cpu
#undef EASEL_FLOAT_FORM
#define sinpi(x) easel_cpu::sin_pi(x)
#define cospi(x) easel_cpu::cos_pi(x)
#define sinpif(x) easel_cpu::sin_pi<>(x)
#define cospif(x) easel_cpu::cos_pi<>(x)
inline void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
inline void sincospif(float x, float* sine, float* cosine) {
    *sine = sinpif(x);
    *cosine = cospif(x);
}

// The C library declares these names without defining them.
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __tanhf tanhf
#define __sincosf sincosf
#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __powf easel_fast_powf
inline float easel_fast_powf(float x, float y) { return exp2f(y * log2f(x)); }

inline float __fdividef(float x, float y) { return x / y; }

namespace easel_cpu {
/// A GPU's conversions saturate. They turn a float NaN into 0, and a double one into the top bit alone.
template <class Integer, class Real>
Integer saturated(Real x) {
    constexpr double highest = static_cast<Integer>(-1) < 0 ? INT_MAX : UINT_MAX;
    constexpr double lowest = static_cast<Integer>(-1) < 0 ? INT_MIN : 0;
    constexpr auto of_nan = static_cast<Integer>(sizeof(Real) == 8 ? INT_MIN : 0);
    return __builtin_isnan(x) ? of_nan : static_cast<Integer>(fmin(fmax(static_cast<double>(x), lowest), highest));
}
}  // namespace easel_cpu

#define EASEL_CONVERSIONS(name, From, To)                                          \
    inline To name##_rn(From x) { return easel_cpu::saturated<To>(nearbyint(x)); } \
    inline To name##_rz(From x) { return easel_cpu::saturated<To>(trunc(x)); }     \
    inline To name##_rd(From x) { return easel_cpu::saturated<To>(floor(x)); }     \
    inline To name##_ru(From x) { return easel_cpu::saturated<To>(ceil(x)); }
EASEL_CONVERSIONS(__float2int, float, int)
EASEL_CONVERSIONS(__float2uint, float, unsigned)
EASEL_CONVERSIONS(__double2int, double, int)
EASEL_CONVERSIONS(__double2uint, double, unsigned)
#undef EASEL_CONVERSIONS
inline float __int2float_rn(int x) { return static_cast<float>(x); }
inline float __uint2float_rn(unsigned x) { return static_cast<float>(x); }
inline float __double2float_rn(double x) { return static_cast<float>(x); }

inline long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
inline double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
inline double __hiloint2double(int high, int low) { return __builtin_bit_cast(double, int2{low, high}); }
inline int __double2hiint(double x) { return __builtin_bit_cast(int2, x).y; }
inline int __double2loint(double x) { return __builtin_bit_cast(int2, x).x; }

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __clz(int x) { return x == 0 ? 32 : __builtin_clz(x); }
inline int __clzll(long long x) { return x == 0 ? 64 : __builtin_clzll(x); }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline unsigned __umul24(unsigned a, unsigned b) { return (a & 0xFFFFFFU) * (b & 0xFFFFFFU); }
inline int __mul24(int a, int b) { return static_cast<int>(static_cast<long long>(a << 8 >> 8) * (b << 8 >> 8)); }
inline unsigned __umulhi(unsigned a, unsigned b) { return static_cast<unsigned long long>(a) * b >> 32U; }
inline int __mulhi(int a, int b) { return static_cast<int>(static_cast<long long>(a) * b >> 32); }
inline unsigned __sad(int a, int b, unsigned sum) { return sum + max(a, b) - min(a, b); }
inline unsigned __usad(unsigned a, unsigned b, unsigned sum) { return sum + max(a, b) - min(a, b); }

inline unsigned __brev(unsigned x) {
    unsigned reversed = 0;
    for (unsigned bit = 0; bit < 32; ++bit) reversed |= (x >> bit & 1U) << (31 - bit);
    return reversed;
}

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
    const unsigned long long bytes = static_cast<unsigned long long>(high) << 32U | low;
    unsigned result = 0;
    for (unsigned i = 0; i < 4; ++i) result |= (bytes >> 8 * (selector >> 4 * i & 7U) & 255U) << 8 * i;
    return result;
}

inline namespace easel_any_type {
template <class T>
EASEL_ANY_TYPE T __ldg(const T* address) {
    return *address;
}
}  // namespace easel_any_type

/// In nanoseconds, as if the GPU ran at 1 GHz.
inline long long clock64() {
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1'000'000'000LL + now.tv_nsec;
}

namespace easel_runtime {

inline float half_bits_to_float(unsigned short bits) {
    const unsigned magnitude = (bits & 0x7FFFU) << 13U;
    const float value =
        magnitude >= 0x0F800000U ? __uint_as_float(magnitude | 0x7F800000U) : __uint_as_float(magnitude) * 0x1p112f;
    return (bits & 0x8000U) != 0 ? -value : value;
}

inline unsigned short float_to_half_bits(float value) {
    const unsigned sign = __float_as_uint(value) >> 16U & 0x8000U;
    const float magnitude = fabsf(value);
    if (!(magnitude < 65520.0f)) return value != value ? 0x7FFFU : sign | 0x7C00U;
    if (magnitude < 0x1p-14f) return sign | static_cast<unsigned>(nearbyintf(magnitude * 0x1p24f));
    // Rounds to even on the 13 bits that go.
    const unsigned bits = __float_as_uint(magnitude) - 0x38000000U;
    return sign | (bits + 0xFFFU + (bits >> 13U & 1U)) >> 13U;
}

inline int round_down(float value) { return static_cast<int>(value); }

}  // namespace easel_runtime
