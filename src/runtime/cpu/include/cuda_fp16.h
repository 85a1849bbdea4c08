#pragma once

// Half precision as a storage type: arithmetic happens in float.

struct __half {
    unsigned short bits;

    __half() = default;
    __half(float value) : bits(easel_runtime::float_to_half_bits(value)) {}
    operator float() const { return easel_runtime::half_bits_to_float(bits); }
};
using half = __half;

inline __half __float2half(float value) { return value; }
inline __half __float2half_rn(float value) { return value; }
inline float __half2float(__half value) { return value; }
inline unsigned short __half_as_ushort(__half value) { return value.bits; }
