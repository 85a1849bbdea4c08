#pragma once

// GLSL's comparisons of vectors, component by component.

#include "easel/shader/operators.h"

namespace easel {

template <class A, class B>
    requires detail::glsl::Vectors<A, B>
__host__ __device__ constexpr auto lessThan(const A& x, const B& y) {
    return detail::glsl::each<detail::glsl::Common<A, B>>([](auto u, auto v) { return u < v; }, x, y);
}

template <class A, class B>
    requires detail::glsl::Vectors<A, B>
__host__ __device__ constexpr auto lessThanEqual(const A& x, const B& y) {
    return detail::glsl::each<detail::glsl::Common<A, B>>([](auto u, auto v) { return u <= v; }, x, y);
}

template <class A, class B>
    requires detail::glsl::Vectors<A, B>
__host__ __device__ constexpr auto greaterThan(const A& x, const B& y) {
    return detail::glsl::each<detail::glsl::Common<A, B>>([](auto u, auto v) { return u > v; }, x, y);
}

template <class A, class B>
    requires detail::glsl::Vectors<A, B>
__host__ __device__ constexpr auto greaterThanEqual(const A& x, const B& y) {
    return detail::glsl::each<detail::glsl::Common<A, B>>([](auto u, auto v) { return u >= v; }, x, y);
}

template <class A, class B>
    requires detail::glsl::Vectors<A, B>
__host__ __device__ constexpr auto equal(const A& x, const B& y) {
    return detail::glsl::each<detail::glsl::Common<A, B>>([](auto u, auto v) { return u == v; }, x, y);
}

template <class A, class B>
    requires detail::glsl::Vectors<A, B>
__host__ __device__ constexpr auto notEqual(const A& x, const B& y) {
    return detail::glsl::each<detail::glsl::Common<A, B>>([](auto u, auto v) { return u != v; }, x, y);
}

template <detail::glsl::Vectors A>
__host__ __device__ constexpr auto isnan(const A& x) {
    return detail::glsl::each<float>([](float u) { return u != u; }, x);
}

template <detail::glsl::Vectors A>
__host__ __device__ auto isinf(const A& x) {
    return detail::glsl::each<float>([](float u) { return fabsf(u) > 0x1.fffffep127f; }, x);
}

template <detail::glsl::GlslVectors A>
    requires detail::glsl::same<detail::glsl::PartOf<A>, bool>
__host__ __device__ constexpr bool any(const A& x) {
    return x != detail::glsl::Vec<bool, detail::glsl::size_of<A>>(false);
}

template <detail::glsl::GlslVectors A>
    requires detail::glsl::same<detail::glsl::PartOf<A>, bool>
__host__ __device__ constexpr bool all(const A& x) {
    return x == detail::glsl::Vec<bool, detail::glsl::size_of<A>>(true);
}

}  // namespace easel
