#pragma once

// A division first scales the divisor to about 1, so that its square neither overflows nor underflows.
#define EASEL_COMPLEX(Complex, Real, f)                                                                       \
    using Complex = Real##2;                                                                                  \
    inline Complex make_##Complex(Real real, Real imaginary) { return {real, imaginary}; }                    \
    inline Real cuCreal##f(Complex z) { return z.x; }                                                         \
    inline Real cuCimag##f(Complex z) { return z.y; }                                                         \
    inline Real cuCabs##f(Complex z) { return isunordered(z.x, z.y) ? NAN : hypot(z.x, z.y); }                \
    inline Complex cuConj##f(Complex z) { return {z.x, -z.y}; }                                               \
    inline Complex cuCadd##f(Complex a, Complex b) { return {a.x + b.x, a.y + b.y}; }                         \
    inline Complex cuCsub##f(Complex a, Complex b) { return {a.x - b.x, a.y - b.y}; }                         \
    inline Complex cuCmul##f(Complex a, Complex b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; } \
    inline Complex cuCdiv##f(Complex a, Complex b) {                                                          \
        const Real shrink = 1 / (fabs(b.x) + fabs(b.y));                                                      \
        const Complex top{a.x * shrink, a.y * shrink}, bottom{b.x * shrink, b.y * shrink};                    \
        const Complex product = cuCmul##f(top, cuConj##f(bottom));                                            \
        const Real scale = 1 / (bottom.x * bottom.x + bottom.y * bottom.y);                                   \
        return {product.x * scale, product.y * scale};                                                        \
    }
EASEL_COMPLEX(cuFloatComplex, float, f)
EASEL_COMPLEX(cuDoubleComplex, double, )
#undef EASEL_COMPLEX

using cuComplex = cuFloatComplex;
inline cuComplex make_cuComplex(float real, float imaginary) { return {real, imaginary}; }
