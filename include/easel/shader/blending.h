#pragma once

// GLSL's functions that limit and blend. Where CUDA or easel/kernel.h has a function for numbers, numbers go to that
// one.

#include "easel/shader/operators.h"

namespace easel {
namespace detail::glsl {

template <class T>
__host__ __device__ T least(T x, T y) {
    if constexpr (same<T, float>) {
        return fminf(x, y);
    } else {
        return y < x ? y : x;
    }
}

template <class T>
__host__ __device__ T greatest(T x, T y) {
    if constexpr (same<T, float>) {
        return fmaxf(x, y);
    } else {
        return x < y ? y : x;
    }
}

template <class A, class B, class C>
__host__ __device__ auto clamped(const A& x, const B& low, const C& high) {
    return each<Common<A, B, C>>([](auto u, auto v, auto w) { return least(greatest(u, v), w); }, x, low, high);
}

template <class A, class B, class C>
__host__ __device__ constexpr auto mixed(const A& x, const B& y, const C& share) {
    if constexpr (same<PartOf<C>, bool>) {
        return each<Common<A, B>>([](auto u, auto v, auto w) { return w != 0 ? v : u; }, x, y, share);
    } else {
        return each<float>([](float u, float v, float w) { return u * (1 - w) + v * w; }, x, y, share);
    }
}

}  // namespace detail::glsl

/// For a whole number with a real one, as in `min(x, 0)`, which CUDA finds ambiguous.
template <detail::glsl::Number A, detail::glsl::Number B>
    requires(detail::glsl::Real<A> != detail::glsl::Real<B>)
__host__ __device__ auto min(A x, B y) {
    return detail::glsl::each<detail::glsl::Common<A, B>>([](auto u, auto v) { return detail::glsl::least(u, v); }, x,
                                                          y);
}
template <class A, class B>
    requires detail::glsl::Vectors<A, B>
__host__ __device__ auto min(const A& x, const B& y) {
    return detail::glsl::each<detail::glsl::Common<A, B>>([](auto u, auto v) { return detail::glsl::least(u, v); }, x,
                                                          y);
}
template <detail::glsl::Vectors A, detail::glsl::Number B>
__host__ __device__ auto min(const A& x, B y) {
    return detail::glsl::each<detail::glsl::Common<A, B>>([](auto u, auto v) { return detail::glsl::least(u, v); }, x,
                                                          y);
}
template <detail::glsl::Number A, detail::glsl::Vectors B>
__host__ __device__ auto min(A x, const B& y) {
    return detail::glsl::each<detail::glsl::Common<A, B>>([](auto u, auto v) { return detail::glsl::least(u, v); }, x,
                                                          y);
}

/// For a whole number with a real one, as in `max(x, 0)`, which CUDA finds ambiguous.
template <detail::glsl::Number A, detail::glsl::Number B>
    requires(detail::glsl::Real<A> != detail::glsl::Real<B>)
__host__ __device__ auto max(A x, B y) {
    return detail::glsl::each<detail::glsl::Common<A, B>>([](auto u, auto v) { return detail::glsl::greatest(u, v); },
                                                          x, y);
}
template <class A, class B>
    requires detail::glsl::Vectors<A, B>
__host__ __device__ auto max(const A& x, const B& y) {
    return detail::glsl::each<detail::glsl::Common<A, B>>([](auto u, auto v) { return detail::glsl::greatest(u, v); },
                                                          x, y);
}
template <detail::glsl::Vectors A, detail::glsl::Number B>
__host__ __device__ auto max(const A& x, B y) {
    return detail::glsl::each<detail::glsl::Common<A, B>>([](auto u, auto v) { return detail::glsl::greatest(u, v); },
                                                          x, y);
}
template <detail::glsl::Number A, detail::glsl::Vectors B>
__host__ __device__ auto max(A x, const B& y) {
    return detail::glsl::each<detail::glsl::Common<A, B>>([](auto u, auto v) { return detail::glsl::greatest(u, v); },
                                                          x, y);
}

template <detail::glsl::Number A, detail::glsl::Number B, detail::glsl::Number C>
__host__ __device__ auto clamp(A x, B low, C high) {
    return detail::glsl::clamped(x, low, high);
}
template <class A, class B, class C>
    requires detail::glsl::Vectors<A, B, C>
__host__ __device__ auto clamp(const A& x, const B& low, const C& high) {
    return detail::glsl::clamped(x, low, high);
}
template <detail::glsl::Vectors A, detail::glsl::Number B, detail::glsl::Number C>
__host__ __device__ auto clamp(const A& x, B low, C high) {
    return detail::glsl::clamped(x, low, high);
}

/// `x` at 0 and `y` at 1. A `share` that is true or false picks one, whatever the other holds.
template <detail::glsl::Number A, detail::glsl::Number B, detail::glsl::Number C>
__host__ __device__ constexpr auto mix(A x, B y, C share) {
    return detail::glsl::mixed(x, y, share);
}
template <class A, class B, class C>
    requires detail::glsl::Vectors<A, B, C>
__host__ __device__ constexpr auto mix(const A& x, const B& y, const C& share) {
    return detail::glsl::mixed(x, y, share);
}
template <class A, class B, detail::glsl::Number C>
    requires detail::glsl::Vectors<A, B>
__host__ __device__ constexpr auto mix(const A& x, const B& y, C share) {
    return detail::glsl::mixed(x, y, share);
}

/// 0 below the edge, and 1 from there on.
template <detail::glsl::Number A, detail::glsl::Number B>
__host__ __device__ constexpr auto step(A edge, B x) {
    return detail::glsl::each<float>([](float u, float v) { return static_cast<float>(!(v < u)); }, edge, x);
}
template <class A, class B>
    requires detail::glsl::Vectors<A, B>
__host__ __device__ constexpr auto step(const A& edge, const B& x) {
    return detail::glsl::each<float>([](float u, float v) { return static_cast<float>(!(v < u)); }, edge, x);
}
template <detail::glsl::Number A, detail::glsl::Vectors B>
__host__ __device__ constexpr auto step(A edge, const B& x) {
    return detail::glsl::each<float>([](float u, float v) { return static_cast<float>(!(v < u)); }, edge, x);
}
template <detail::glsl::Vectors A, detail::glsl::Number B>
__host__ __device__ constexpr auto step(const A& edge, B x) {
    return detail::glsl::each<float>([](float u, float v) { return static_cast<float>(!(v < u)); }, edge, x);
}

template <class A, class B, class C>
    requires detail::glsl::Vectors<A, B, C>
__host__ __device__ constexpr auto smoothstep(const A& from, const B& to, const C& x) {
    return detail::glsl::each<float>([](float u, float v, float w) { return smoothstep(u, v, w); }, from, to, x);
}
template <detail::glsl::Number A, detail::glsl::Number B, detail::glsl::Vectors C>
__host__ __device__ constexpr auto smoothstep(A from, B to, const C& x) {
    return detail::glsl::each<float>([](float u, float v, float w) { return smoothstep(u, v, w); }, from, to, x);
}

// The clamp and mix of easel/kernel.h take any type if two arguments share it, and return the first argument's. These
// closer matches take the calls for which that would be wrong.

template <class T, class Bound>
    requires(detail::glsl::any_is_glsl<T, Bound> && !detail::glsl::is_swizzle<T> && !detail::glsl::is_swizzle<Bound>) ||
            (detail::glsl::Number<T> && detail::glsl::Real<Bound> && !detail::glsl::same<T, Bound> &&
             !detail::glsl::same<T, double>)
__host__ __device__ auto clamp(T x, Bound low, Bound high) {
    return detail::glsl::clamped(x, low, high);
}
template <class T, int N, int... Index, detail::glsl::Number Bound>
__host__ __device__ auto clamp(const detail::glsl::Swizzle<T, N, Index...>& x, Bound low, Bound high) {
    return detail::glsl::clamped(x, low, high);
}
template <class T, int N, int... Index, detail::glsl::Vectors Bound>
__host__ __device__ auto clamp(const detail::glsl::Swizzle<T, N, Index...>& x, const Bound& low, const Bound& high) {
    return detail::glsl::clamped(x, low, high);
}
template <detail::glsl::Vectors A, class T, int N, int... Index>
    requires(!detail::glsl::is_swizzle<A>)
__host__ __device__ auto clamp(const A& x, const detail::glsl::Swizzle<T, N, Index...>& low,
                               const detail::glsl::Swizzle<T, N, Index...>& high) {
    return detail::glsl::clamped(x, low, high);
}

template <class T>
    requires(detail::glsl::any_is_glsl<T> && !detail::glsl::is_swizzle<T>) ||
            (detail::glsl::Number<T> && !detail::glsl::Real<T>)
__host__ __device__ constexpr auto mix(T x, T y, float share) {
    return detail::glsl::mixed(x, y, share);
}
template <class T, int N, int... Index>
__host__ __device__ auto mix(const detail::glsl::Swizzle<T, N, Index...>& x,
                             const detail::glsl::Swizzle<T, N, Index...>& y, float share) {
    return detail::glsl::mixed(x, y, share);
}

}  // namespace easel
