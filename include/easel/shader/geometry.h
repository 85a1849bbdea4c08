#pragma once

// GLSL's geometric functions. Those that easel/kernel.h has for CUDA's vectors stay as they are.

#include "easel/shader/operators.h"

namespace easel {
namespace detail::glsl {

template <class A, class B>
__host__ __device__ constexpr float inner(const A& a, const B& b) {
    const auto products = each<float>([](float u, float v) { return u * v; }, a, b);
    float sum = part<0>(products);
    if constexpr (size_of<A> > 1) sum += products.y;
    if constexpr (size_of<A> > 2) sum += products.z;
    if constexpr (size_of<A> > 3) sum += products.w;
    return sum;
}

template <class A, class B>
__host__ __device__ auto refracted(const A& direction, const B& normal, float ratio) {
    const float along = inner(normal, direction);
    const float cosine_squared = 1 - ratio * ratio * (1 - along * along);
    const float bend = ratio * along + sqrtf(fmaxf(cosine_squared, 0));
    return each<float>([=](float u, float v) { return cosine_squared < 0 ? 0 : ratio * u - bend * v; }, direction,
                       normal);
}

}  // namespace detail::glsl

template <detail::glsl::Number A, detail::glsl::Number B>
__host__ __device__ constexpr auto dot(A a, B b) {
    return detail::glsl::inner(a, b);
}
template <class A, class B>
    requires detail::glsl::Vectors<A, B>
__host__ __device__ constexpr auto dot(const A& a, const B& b) {
    return detail::glsl::inner(a, b);
}

template <detail::glsl::Number A>
__host__ __device__ auto length(A a) {
    return fabsf(static_cast<float>(a));
}
template <detail::glsl::GlslVectors A>
__host__ __device__ auto length(const A& a) {
    return sqrtf(dot(a, a));
}

template <detail::glsl::Number A, detail::glsl::Number B>
__host__ __device__ auto distance(A a, B b) {
    return length(detail::glsl::each<float>([](float u, float v) { return u - v; }, a, b));
}
template <class A, class B>
    requires detail::glsl::Vectors<A, B>
__host__ __device__ auto distance(const A& a, const B& b) {
    return length(detail::glsl::each<float>([](float u, float v) { return u - v; }, a, b));
}

template <detail::glsl::Number A>
__host__ __device__ auto normalize(A a) {
    return static_cast<float>(a) / length(a);
}
template <detail::glsl::GlslVectors A>
__host__ __device__ auto normalize(const A& a) {
    return a * (1 / length(a));
}

template <class A, class B>
    requires detail::glsl::GlslVectors<A, B> && (detail::glsl::size_of<A> == 3)
__host__ __device__ constexpr vec3 cross(const A& first, const B& second) {
    const vec3 a(first);
    const vec3 b(second);
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// `normal` if `reference` points against `direction`, and otherwise its opposite.
template <detail::glsl::Number A, detail::glsl::Number B, detail::glsl::Number C>
__host__ __device__ constexpr auto faceforward(A normal, B direction, C reference) {
    return normal * (dot(reference, direction) < 0 ? 1.0f : -1.0f);
}
template <class A, class B, class C>
    requires detail::glsl::Vectors<A, B, C>
__host__ __device__ constexpr auto faceforward(const A& normal, const B& direction, const C& reference) {
    return normal * (dot(reference, direction) < 0 ? 1.0f : -1.0f);
}

/// `normal` has length 1.
template <detail::glsl::Number A, detail::glsl::Number B>
__host__ __device__ constexpr auto reflect(A direction, B normal) {
    return direction - 2 * dot(normal, direction) * normal;
}
template <class A, class B>
    requires detail::glsl::Vectors<A, B>
__host__ __device__ constexpr auto reflect(const A& direction, const B& normal) {
    return direction - 2 * dot(normal, direction) * normal;
}

/// Snell's law, for vectors of length 1. `ratio` is the refractive index behind the ray over the one ahead. A ray that
/// is totally reflected gives zero.
template <detail::glsl::Number A, detail::glsl::Number B>
__host__ __device__ auto refract(A direction, B normal, float ratio) {
    return detail::glsl::refracted(direction, normal, ratio);
}
template <class A, class B>
    requires detail::glsl::Vectors<A, B>
__host__ __device__ auto refract(const A& direction, const B& normal, float ratio) {
    return detail::glsl::refracted(direction, normal, ratio);
}

}  // namespace easel
