#pragma once

#define EASEL_COMPLEX(Complex, Real, f)                                                                       \
    using Complex = Real##2;                                                                                  \
    inline Complex make_##Complex(Real real, Real imaginary) { return {real, imaginary}; }                    \
    inline Real cuCreal##f(Complex z) { return z.x; }                                                         \
    inline Real cuCimag##f(Complex z) { return z.y; }                                                         \
    inline Real cuCabs##f(Complex z) { return hypot(z.x, z.y); }                                              \
    inline Complex cuConj##f(Complex z) { return {z.x, -z.y}; }                                               \
    inline Complex cuCadd##f(Complex a, Complex b) { return {a.x + b.x, a.y + b.y}; }                         \
    inline Complex cuCsub##f(Complex a, Complex b) { return {a.x - b.x, a.y - b.y}; }                         \
    inline Complex cuCmul##f(Complex a, Complex b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; } \
    inline Complex cuCdiv##f(Complex a, Complex b) {                                                          \
        const Real norm = b.x * b.x + b.y * b.y;                                                              \
        return cuCmul##f(a, {b.x / norm, -b.y / norm});                                                       \
    }
EASEL_COMPLEX(cuFloatComplex, float, f)
EASEL_COMPLEX(cuDoubleComplex, double, )
#undef EASEL_COMPLEX

using cuComplex = cuFloatComplex;
inline cuComplex make_cuComplex(float real, float imaginary) { return {real, imaginary}; }
