#pragma once

// CUDA's vector types, with its sizes and alignments.

#define EASEL_VECTORS(name, T)                                                    \
    struct name##1 { T x; };                                                      \
    struct alignas(2 * sizeof(T)) name##2 { T x, y; };                            \
    struct name##3 { T x, y, z; };                                                \
    struct alignas(sizeof(T) < 8 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }; \
    constexpr name##1 make_##name##1(T x) { return {x}; }                         \
    constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }                 \
    constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }         \
    constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

EASEL_VECTORS(char, signed char)
EASEL_VECTORS(uchar, unsigned char)
EASEL_VECTORS(short, short)
EASEL_VECTORS(ushort, unsigned short)
EASEL_VECTORS(int, int)
EASEL_VECTORS(uint, unsigned)
EASEL_VECTORS(long, long)
EASEL_VECTORS(ulong, unsigned long)
EASEL_VECTORS(longlong, long long)
EASEL_VECTORS(ulonglong, unsigned long long)
EASEL_VECTORS(float, float)
EASEL_VECTORS(double, double)
#undef EASEL_VECTORS

struct dim3 {
    unsigned x, y, z;

    constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1) : x(width), y(height), z(depth) {}
    constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
    constexpr operator uint3() const { return {x, y, z}; }
};
