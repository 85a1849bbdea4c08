#pragma once

// GLSL's functions that take a number apart or put it together: by sign, whole part, exponent and bits. Where C or
// easel/kernel.h has a function for numbers, numbers go to that one.

#include "easel/shader/vec.h"

namespace easel {
namespace detail::glsl {

__host__ __device__ inline float magnitude(float x) { return fabsf(x); }
__host__ __device__ constexpr int magnitude(int x) { return x < 0 ? -x : x; }

__host__ __device__ inline int exponent_of(float x) {
    int exponent = 0;
    frexpf(x, &exponent);
    return exponent;
}

template <class To, class From>
__host__ __device__ To with_bits_of(From from) {
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

}  // namespace detail::glsl

template <detail::glsl::Vectors A>
__host__ __device__ auto abs(const A& x) {
    return detail::glsl::each<detail::glsl::Common<A>>([](auto u) { return detail::glsl::magnitude(u); }, x);
}

template <detail::glsl::Number A>
__host__ __device__ constexpr auto sign(A x) {
    return detail::glsl::each<detail::glsl::Common<A>>(
        [](auto u) { return static_cast<decltype(u)>((u > 0) - (u < 0)); }, x);
}
template <detail::glsl::Vectors A>
__host__ __device__ constexpr auto sign(const A& x) {
    return detail::glsl::each<detail::glsl::Common<A>>(
        [](auto u) { return static_cast<decltype(u)>((u > 0) - (u < 0)); }, x);
}

template <detail::glsl::Vectors A>
__host__ __device__ auto floor(const A& x) {
    return detail::glsl::each<float>([](float u) { return floorf(u); }, x);
}

template <detail::glsl::Vectors A>
__host__ __device__ auto ceil(const A& x) {
    return detail::glsl::each<float>([](float u) { return ceilf(u); }, x);
}

template <detail::glsl::Vectors A>
__host__ __device__ auto trunc(const A& x) {
    return detail::glsl::each<float>([](float u) { return truncf(u); }, x);
}

/// GLSL lets a half go either way. Here it goes away from zero, as in C.
template <detail::glsl::Vectors A>
__host__ __device__ auto round(const A& x) {
    return detail::glsl::each<float>([](float u) { return roundf(u); }, x);
}

template <detail::glsl::Number A>
__host__ __device__ auto roundEven(A x) {
    return detail::glsl::each<float>([](float u) { return rintf(u); }, x);
}
template <detail::glsl::Vectors A>
__host__ __device__ auto roundEven(const A& x) {
    return detail::glsl::each<float>([](float u) { return rintf(u); }, x);
}

template <detail::glsl::Vectors A>
__host__ __device__ auto fract(const A& x) {
    return detail::glsl::each<float>([](float u) { return u - floorf(u); }, x);
}

/// It has the sign of `y`, where C's fmod has that of `x`.
template <detail::glsl::Number A, detail::glsl::Number B>
__host__ __device__ auto mod(A x, B y) {
    return detail::glsl::each<float>([](float u, float v) { return u - v * floorf(u / v); }, x, y);
}
template <class A, class B>
    requires detail::glsl::Vectors<A, B>
__host__ __device__ auto mod(const A& x, const B& y) {
    return detail::glsl::each<float>([](float u, float v) { return u - v * floorf(u / v); }, x, y);
}
template <detail::glsl::Vectors A, detail::glsl::Number B>
__host__ __device__ auto mod(const A& x, B y) {
    return detail::glsl::each<float>([](float u, float v) { return u - v * floorf(u / v); }, x, y);
}

/// Returns the fraction, and sets `whole` to the rest. Both have the sign of `x`.
template <detail::glsl::Number A>
__host__ __device__ float modf(A x, float& whole) {
    return modff(static_cast<float>(x), &whole);
}
template <class A, class B>
    requires detail::glsl::Vectors<A, B>
__host__ __device__ auto modf(const A& x, B& whole) {
    const auto fraction = detail::glsl::each<float>([](float u) { return modff(u, &u); }, x);
    whole = trunc(x);
    return fraction;
}

/// Returns a number from 0.5 up to 1 in size, or 0, and sets the power of two that makes it `x`.
template <detail::glsl::Number A>
__host__ __device__ float frexp(A x, int& exponent) {
    return frexpf(static_cast<float>(x), &exponent);
}
template <class A, class B>
    requires detail::glsl::Vectors<A, B>
__host__ __device__ auto frexp(const A& x, B& exponent) {
    exponent = detail::glsl::each<float>([](float u) { return detail::glsl::exponent_of(u); }, x);
    return detail::glsl::each<float>([](float u) { return ldexpf(u, -detail::glsl::exponent_of(u)); }, x);
}

template <class A, class B>
    requires detail::glsl::Vectors<A, B>
__host__ __device__ auto ldexp(const A& x, const B& exponent) {
    return detail::glsl::each<float>([](float u, float v) { return ldexpf(u, static_cast<int>(v)); }, x, exponent);
}
template <detail::glsl::Vectors A, detail::glsl::Number B>
__host__ __device__ auto ldexp(const A& x, B exponent) {
    return detail::glsl::each<float>([](float u, float v) { return ldexpf(u, static_cast<int>(v)); }, x, exponent);
}

template <class A, class B, class C>
    requires detail::glsl::Vectors<A, B, C>
__host__ __device__ auto fma(const A& a, const B& b, const C& c) {
    return detail::glsl::each<float>([](float u, float v, float w) { return fmaf(u, v, w); }, a, b, c);
}

template <detail::glsl::Number A>
__host__ __device__ auto floatBitsToInt(A x) {
    return detail::glsl::each<float>([](float u) { return detail::glsl::with_bits_of<int>(u); }, x);
}
template <detail::glsl::Vectors A>
__host__ __device__ auto floatBitsToInt(const A& x) {
    return detail::glsl::each<float>([](float u) { return detail::glsl::with_bits_of<int>(u); }, x);
}

template <detail::glsl::Number A>
__host__ __device__ auto floatBitsToUint(A x) {
    return detail::glsl::each<float>([](float u) { return detail::glsl::with_bits_of<unsigned>(u); }, x);
}
template <detail::glsl::Vectors A>
__host__ __device__ auto floatBitsToUint(const A& x) {
    return detail::glsl::each<float>([](float u) { return detail::glsl::with_bits_of<unsigned>(u); }, x);
}

template <detail::glsl::Number A>
__host__ __device__ auto intBitsToFloat(A x) {
    return detail::glsl::each<int>([](auto u) { return detail::glsl::with_bits_of<float>(u); }, x);
}
template <detail::glsl::Vectors A>
__host__ __device__ auto intBitsToFloat(const A& x) {
    return detail::glsl::each<int>([](auto u) { return detail::glsl::with_bits_of<float>(u); }, x);
}

template <detail::glsl::Number A>
__host__ __device__ auto uintBitsToFloat(A x) {
    return detail::glsl::each<unsigned>([](auto u) { return detail::glsl::with_bits_of<float>(u); }, x);
}
template <detail::glsl::Vectors A>
__host__ __device__ auto uintBitsToFloat(const A& x) {
    return detail::glsl::each<unsigned>([](auto u) { return detail::glsl::with_bits_of<float>(u); }, x);
}

}  // namespace easel
