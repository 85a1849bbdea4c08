#pragma once

// The commonest functions of C's maths library, written without calls, and mostly without branches, so that GCC can
// compute several pixels at once. Each is within CUDA's bound for it. They use fma and rint wherever the order of
// operations matters, which fast_math leaves alone.

#include "../sine.h"
#include "library_maths.h"

namespace easel_cpu {

/// `condition ? yes : no`. GCC turns that into a branch, which it can take out again only in an innermost loop.
constexpr float choose(bool condition, float yes, float no) {
    const unsigned mask = 0U - condition;
    return __builtin_bit_cast(float,
                              (__builtin_bit_cast(unsigned, yes) & mask) | (__builtin_bit_cast(unsigned, no) & ~mask));
}

/// Works in double precision with 2 / pi in two parts, which is enough below 2^45. From 2^50 on, where floats lie
/// millions of turns apart, an angle counts as 0.
inline easel_runtime::Angle reduced(float angle) {
    constexpr double high = 0x1.45f306dc9c883p-1;
    constexpr double low = -0x1.6b01ec5417056p-55;
    const double x = choose(fabsf(angle) < 0x1p50f, angle, angle * 0);
    const double quarters = rint(x * high);
    const double rest = fma(x, low, fma(x, high, -quarters)) * M_PI_2;
    // Adding 1.5 * 2^52 puts a whole number in the low bits.
    return {choose(angle == 0, angle, static_cast<float>(rest)),
            static_cast<unsigned>(__builtin_bit_cast(unsigned long long, quarters + 0x1.8p52))};
}

/// 2^power, for a power within 1000 of zero: Taylor's series for its fraction, times its whole part as an exponent.
inline float two_to(double power) {
    const double whole = rint(power);
    const double x = (power - whole) * M_LN2;
    const double s = x * x;
    const double high = fma(fma(1.0 / 40320, s, fma(1.0 / 5040, x, 1.0 / 720)), s, fma(1.0 / 120, x, 1.0 / 24));
    const double series = fma(fma(high, s, fma(1.0 / 6, x, 0.5)), s, 1 + x);
    const auto exponent = __builtin_bit_cast(unsigned long long, whole + (0x1.8p52 + 1023)) << 52U;
    return static_cast<float>(series * __builtin_bit_cast(double, exponent));
}

/// NaN stays.
inline float within(float x, float bound) { return choose(fabsf(x) > bound, copysignf(bound, x), x); }

/// The logarithm to base 2 of a positive, finite x = 2^e m, with m near 1: ln m = 2 atanh((m - 1) / (m + 1)).
inline double binary_log(float x) {
    const bool tiny = x < 0x1p-126f;
    const int bits = __float_as_int(x * choose(tiny, 0x1p24f, 1));
    const int e = (bits - __float_as_int(0.70710678f)) >> 23;
    const double m = __int_as_float(bits - (e << 23));
    const double t = (m - 1) / (m + 1);
    const double s = t * t;
    const double series = fma(fma(fma(fma(fma(1.0 / 11, s, 1.0 / 9), s, 1.0 / 7), s, 1.0 / 5), s, 1.0 / 3), s, 1.0);
    return fma(series, t * (2 * M_LOG2E), static_cast<double>(e - 24 * tiny));
}

/// Any logarithm of x, given what it is if x is positive and finite.
inline float logarithm(float x, double ordinary) {
    const float special = choose(x == 0, -INFINITY, choose(x < 0, NAN, x));
    return choose((x > 0) & (x < INFINITY), static_cast<float>(ordinary), special);
}

/// This one has branches, since working through all its special cases would slow a loop that stays scalar too much.
inline float power(float x, float y) {
    if (__builtin_constant_p(y) && y == 2) return x * x;
    const float size = fabsf(x);
    const double exponent = y * binary_log(size);
    float result = two_to(exponent);
    if (!((x > 0) & (x < INFINITY) & (fabs(exponent) < 200))) {
        // Zero, infinity and results far out of range need only the exponent's sign.
        const float rough = y * logarithm(size, binary_log(size));
        result = choose(fabsf(rough) < 200, result, choose(rough < 0, 0, rough * INFINITY));
        const bool whole = rintf(y) == y;
        result = choose(whole & (rintf(y / 2) != y / 2), copysignf(result, x), result);
        result = choose((x < 0) & (size < INFINITY) & !whole, NAN, result);
        result = choose((x == 1) | (y == 0) | ((x == -1) & (fabsf(y) == INFINITY)), 1, result);
    }
    return result;
}

}  // namespace easel_cpu

#ifdef EASEL_OWN_MATHS

// Each takes the library's name, also in std::, and leaves a constant to the compiler.
#define EASEL_MATHS(name, parameters, constant, arguments, ...)                                 \
    constexpr float easel_##name parameters {                                                   \
        if (__builtin_is_constant_evaluated() || (constant)) return __builtin_##name arguments; \
        return __VA_ARGS__;                                                                     \
    }                                                                                           \
    namespace std {                                                                             \
    using ::easel_##name;                                                                       \
    }
#define EASEL_MATHS_1(name, ...) EASEL_MATHS(name, (float x), __builtin_constant_p(x), (x), __VA_ARGS__)
#define EASEL_MATHS_2(name, ...) EASEL_MATHS(name, (float x, float y), false, (x, y), __VA_ARGS__)
EASEL_MATHS_1(sinf, easel_runtime::sine(easel_cpu::reduced(x)))
EASEL_MATHS_1(cosf, easel_runtime::cosine(easel_cpu::reduced(x)))
EASEL_MATHS_1(expf, easel_cpu::two_to(easel_cpu::within(x, 200) * M_LOG2E))
EASEL_MATHS_1(exp2f, easel_cpu::two_to(easel_cpu::within(x, 200)))
EASEL_MATHS_1(logf, easel_cpu::logarithm(x, easel_cpu::binary_log(x) * M_LN2))
EASEL_MATHS_1(log2f, easel_cpu::logarithm(x, easel_cpu::binary_log(x)))
EASEL_MATHS_2(powf, easel_cpu::power(x, y))
EASEL_MATHS_2(fminf, easel_cpu::choose((y < x) | (x != x), y, x))
EASEL_MATHS_2(fmaxf, easel_cpu::choose((y > x) | (x != x), y, x))
#undef EASEL_MATHS_2
#undef EASEL_MATHS_1
#undef EASEL_MATHS

inline void easel_sincosf(float x, float* sine, float* cosine) {
    *sine = easel_sinf(x);
    *cosine = easel_cosf(x);
}

#define sinf easel_sinf
#define cosf easel_cosf
#define sincosf easel_sincosf
#define expf easel_expf
#define exp2f easel_exp2f
#define logf easel_logf
#define log2f easel_log2f
#define powf easel_powf
#define fminf easel_fminf
#define fmaxf easel_fmaxf

#endif
