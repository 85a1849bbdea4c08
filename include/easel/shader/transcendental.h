#pragma once

// GLSL's angle, trigonometric and exponential functions. Where C has a function for numbers, numbers go to that one.

#include "easel/shader/vec.h"

namespace easel {

template <detail::glsl::Number A>
__host__ __device__ constexpr auto radians(A angle) {
    return detail::glsl::each<float>([](float u) { return u * (pi / 180); }, angle);
}
template <detail::glsl::Vectors A>
__host__ __device__ constexpr auto radians(const A& angle) {
    return detail::glsl::each<float>([](float u) { return u * (pi / 180); }, angle);
}

template <detail::glsl::Number A>
__host__ __device__ constexpr auto degrees(A angle) {
    return detail::glsl::each<float>([](float u) { return u * (180 / pi); }, angle);
}
template <detail::glsl::Vectors A>
__host__ __device__ constexpr auto degrees(const A& angle) {
    return detail::glsl::each<float>([](float u) { return u * (180 / pi); }, angle);
}

template <detail::glsl::Vectors A>
__host__ __device__ auto sin(const A& x) {
    return detail::glsl::each<float>([](float u) { return sinf(u); }, x);
}

template <detail::glsl::Vectors A>
__host__ __device__ auto cos(const A& x) {
    return detail::glsl::each<float>([](float u) { return cosf(u); }, x);
}

template <detail::glsl::Vectors A>
__host__ __device__ auto tan(const A& x) {
    return detail::glsl::each<float>([](float u) { return tanf(u); }, x);
}

template <detail::glsl::Vectors A>
__host__ __device__ auto asin(const A& x) {
    return detail::glsl::each<float>([](float u) { return asinf(u); }, x);
}

template <detail::glsl::Vectors A>
__host__ __device__ auto acos(const A& x) {
    return detail::glsl::each<float>([](float u) { return acosf(u); }, x);
}

template <detail::glsl::Vectors A>
__host__ __device__ auto atan(const A& x) {
    return detail::glsl::each<float>([](float u) { return atanf(u); }, x);
}

/// The angle of the point (x, y), from -pi to pi.
template <detail::glsl::Number A, detail::glsl::Number B>
__host__ __device__ auto atan(A y, B x) {
    return detail::glsl::each<float>([](float u, float v) { return atan2f(u, v); }, y, x);
}
template <class A, class B>
    requires detail::glsl::Vectors<A, B>
__host__ __device__ auto atan(const A& y, const B& x) {
    return detail::glsl::each<float>([](float u, float v) { return atan2f(u, v); }, y, x);
}

template <detail::glsl::Vectors A>
__host__ __device__ auto sinh(const A& x) {
    return detail::glsl::each<float>([](float u) { return sinhf(u); }, x);
}

template <detail::glsl::Vectors A>
__host__ __device__ auto cosh(const A& x) {
    return detail::glsl::each<float>([](float u) { return coshf(u); }, x);
}

template <detail::glsl::Vectors A>
__host__ __device__ auto tanh(const A& x) {
    return detail::glsl::each<float>([](float u) { return tanhf(u); }, x);
}

template <detail::glsl::Vectors A>
__host__ __device__ auto asinh(const A& x) {
    return detail::glsl::each<float>([](float u) { return asinhf(u); }, x);
}

template <detail::glsl::Vectors A>
__host__ __device__ auto acosh(const A& x) {
    return detail::glsl::each<float>([](float u) { return acoshf(u); }, x);
}

template <detail::glsl::Vectors A>
__host__ __device__ auto atanh(const A& x) {
    return detail::glsl::each<float>([](float u) { return atanhf(u); }, x);
}

/// For a float with another kind of number, as in `pow(x, 2.)`, on which compilers differ.
template <class A, class B>
    requires detail::glsl::Number<A> && detail::glsl::Number<B> &&
             (detail::glsl::same<A, float> != detail::glsl::same<B, float>)
__host__ __device__ float pow(A x, B y) {
    return powf(static_cast<float>(x), static_cast<float>(y));
}
template <class A, class B>
    requires detail::glsl::Vectors<A, B>
__host__ __device__ auto pow(const A& x, const B& y) {
    return detail::glsl::each<float>([](float u, float v) { return powf(u, v); }, x, y);
}
template <detail::glsl::Vectors A, detail::glsl::Number B>
__host__ __device__ auto pow(const A& x, B y) {
    return detail::glsl::each<float>([](float u, float v) { return powf(u, v); }, x, y);
}
template <detail::glsl::Number A, detail::glsl::Vectors B>
__host__ __device__ auto pow(A x, const B& y) {
    return detail::glsl::each<float>([](float u, float v) { return powf(u, v); }, x, y);
}

template <detail::glsl::Vectors A>
__host__ __device__ auto exp(const A& x) {
    return detail::glsl::each<float>([](float u) { return expf(u); }, x);
}

template <detail::glsl::Vectors A>
__host__ __device__ auto log(const A& x) {
    return detail::glsl::each<float>([](float u) { return logf(u); }, x);
}

template <detail::glsl::Vectors A>
__host__ __device__ auto exp2(const A& x) {
    return detail::glsl::each<float>([](float u) { return exp2f(u); }, x);
}

template <detail::glsl::Vectors A>
__host__ __device__ auto log2(const A& x) {
    return detail::glsl::each<float>([](float u) { return log2f(u); }, x);
}

template <detail::glsl::Vectors A>
__host__ __device__ auto sqrt(const A& x) {
    return detail::glsl::each<float>([](float u) { return sqrtf(u); }, x);
}

template <detail::glsl::Number A>
__host__ __device__ auto inversesqrt(A x) {
    return detail::glsl::each<float>([](float u) { return 1 / sqrtf(u); }, x);
}
template <detail::glsl::Vectors A>
__host__ __device__ auto inversesqrt(const A& x) {
    return detail::glsl::each<float>([](float u) { return 1 / sqrtf(u); }, x);
}

}  // namespace easel
