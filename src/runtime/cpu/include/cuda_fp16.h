#pragma once

// Half precision as a storage type: arithmetic happens in float.

struct __half {
    unsigned short bits;

    __half() = default;
    __half(float value) : bits(easel_runtime::float_to_half_bits(value)) {}
    /// Cuts the double short and marks the float's last bit if that lost anything, so that it is rounded only once.
    template <class Double>
        requires(__is_same(Double, double))
    __half(Double value) {
        const float rounded = static_cast<float>(value);
        const unsigned cut = __float_as_uint(rounded) - (fabsf(rounded) > fabs(value));
        bits = easel_runtime::float_to_half_bits(__uint_as_float(cut | (rounded != value)));
    }
    operator float() const { return easel_runtime::half_bits_to_float(bits); }
};
using half = __half;

inline __half __float2half(float value) { return value; }
inline __half __float2half_rn(float value) { return value; }
inline float __half2float(__half value) { return value; }
inline unsigned short __half_as_ushort(__half value) { return value.bits; }
