#pragma once

// <math.h>, with its overloads for floats, such as sin(float), leading to the functions of maths.h.

// For one value at a time the library is faster, and so it is without a fused multiply-add in hardware.
#if defined(EASEL_PIXEL_LOOPS) && defined(__FP_FAST_FMA)
#define EASEL_OWN_MATHS
constexpr float easel_sinf(float), easel_cosf(float), easel_expf(float), easel_exp2f(float), easel_logf(float),
    easel_log2f(float), easel_powf(float, float), easel_fminf(float, float), easel_fmaxf(float, float);
#define __builtin_sinf easel_sinf
#define __builtin_cosf easel_cosf
#define __builtin_expf easel_expf
#define __builtin_exp2f easel_exp2f
#define __builtin_logf easel_logf
#define __builtin_log2f easel_log2f
#define __builtin_powf easel_powf
#define __builtin_fminf easel_fminf
#define __builtin_fmaxf easel_fmaxf
#endif

#include <math.h>

#undef __builtin_sinf
#undef __builtin_cosf
#undef __builtin_expf
#undef __builtin_exp2f
#undef __builtin_logf
#undef __builtin_log2f
#undef __builtin_powf
#undef __builtin_fminf
#undef __builtin_fmaxf
