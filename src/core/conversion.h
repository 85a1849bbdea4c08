// What each easel::Conversion reads, and makes of it. Host code and CUDA compile the same functions.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "easel/detail/colormaps.h"

namespace easel {

struct Bfloat16 {
    std::uint16_t bits;
};

template <class Real>
struct Complex {
    Real real;
    Real imaginary;
};

EASEL_HOST_DEVICE inline float converted(Bfloat16 number) {
    const std::uint32_t bits = static_cast<std::uint32_t>(number.bits) << 16U;
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

EASEL_HOST_DEVICE inline float converted(Complex<float> number) { return hypotf(number.real, number.imaginary); }
EASEL_HOST_DEVICE inline double converted(Complex<double> number) { return hypot(number.real, number.imaginary); }

}  // namespace easel
