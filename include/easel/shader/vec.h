#pragma once

// GLSL's vector types and their constructors. They convert to and from CUDA's.

#include "easel/shader/components.h"

namespace easel {
namespace detail::glsl {

/// Whether a constructor's arguments give N components. Only the last may have some to spare.
template <int N, class First, class... Rest>
inline constexpr bool fills =
    (Shape<First>::size > 0) && (N > Shape<First>::size) && fills<N - Shape<First>::size, Rest...>;
template <int N, class Last>
inline constexpr bool fills<N, Last> = Shape<Last>::size >= N;

template <int Start, class T, int N, class A, class... Rest>
__host__ __device__ __forceinline__ constexpr void append(List<T, N>& list, const A& a, const Rest&... rest) {
    constexpr int count = Shape<A>::size < N - Start ? Shape<A>::size : N - Start;
    list.parts[Start] = static_cast<T>(part<0>(a));
    if constexpr (count > 1) list.parts[Start + 1] = static_cast<T>(part<1>(a));
    if constexpr (count > 2) list.parts[Start + 2] = static_cast<T>(part<2>(a));
    if constexpr (count > 3) list.parts[Start + 3] = static_cast<T>(part<3>(a));
    if constexpr (sizeof...(Rest) > 0) append<Start + count>(list, rest...);
}

/// The first N of the operands' components.
template <class T, int N, class... A>
__host__ __device__ __forceinline__ constexpr List<T, N> gather(const A&... a) {
    List<T, N> list{};
    append<0>(list, a...);
    return list;
}

template <class T, int N>
__host__ __device__ __forceinline__ constexpr List<T, N> repeated(T value) {
    if constexpr (N == 2) return {value, value};
    if constexpr (N == 3) return {value, value, value};
    if constexpr (N == 4) return {value, value, value, value};
}

template <class T, int N>
struct Vec : Components<T, N> {
    Vec() = default;
    Vec(const Vec&) = default;

    template <Number A>
    __host__ __device__ constexpr explicit Vec(A all) : Components<T, N>(repeated<T, N>(static_cast<T>(all))) {}

    template <Number... A>
        requires(sizeof...(A) == N)
    __host__ __device__ constexpr Vec(A... a) : Components<T, N>(List<T, N>{static_cast<T>(a)...}) {}

    /// A swizzle or one of CUDA's vectors converts by itself if nothing is dropped or changed.
    template <class A>
        requires(Shape<A>::size >= N && !same<A, Vec>)
    __host__ __device__ constexpr explicit(Shape<A>::size > N || !same<PartOf<A>, T>) Vec(const A& a)
        : Components<T, N>(gather<T, N>(a)) {}

    template <Vectors A, Vectors B>
        requires fills<N, A, B>
    __host__ __device__ constexpr Vec(const A& first, const B& second)
        : Components<T, N>(gather<T, N>(first, second)) {}
    template <Vectors A, Number B>
        requires fills<N, A, B>
    __host__ __device__ constexpr Vec(const A& first, B second) : Components<T, N>(gather<T, N>(first, second)) {}
    template <Number A, Vectors B>
        requires fills<N, A, B>
    __host__ __device__ constexpr Vec(A first, const B& second) : Components<T, N>(gather<T, N>(first, second)) {}
    template <Vectors A, Number B, Number C>
        requires fills<N, A, B, C>
    __host__ __device__ constexpr Vec(const A& first, B second, C third)
        : Components<T, N>(gather<T, N>(first, second, third)) {}
    template <Number A, Vectors B, Number C>
        requires fills<N, A, B, C>
    __host__ __device__ constexpr Vec(A first, const B& second, C third)
        : Components<T, N>(gather<T, N>(first, second, third)) {}
    template <Number A, Number B, Vectors C>
        requires fills<N, A, B, C>
    __host__ __device__ constexpr Vec(A first, B second, const C& third)
        : Components<T, N>(gather<T, N>(first, second, third)) {}

    /// Having this also keeps the type from the templates of easel/kernel.h, which are for trivial types.
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): each component is copied to itself.
    __host__ __device__ constexpr Vec& operator=(const Vec& other) {
        this->x = other.x;
        this->y = other.y;
        if constexpr (N > 2) this->z = other.z;
        if constexpr (N > 3) this->w = other.w;
        return *this;
    }

    template <class Cuda>
        requires(!Shape<Cuda>::is_glsl && same<Cuda, typename Native<T, N>::Type>)
    __host__ __device__ constexpr operator Cuda() const {
        if constexpr (N == 2) return {this->x, this->y};
        if constexpr (N == 3) return {this->x, this->y, this->z};
        if constexpr (N == 4) return {this->x, this->y, this->z, this->w};
    }

    __host__ __device__ constexpr T& operator[](int i) {
        if constexpr (N > 3) {
            if (i == 3) return this->w;
        }
        if constexpr (N > 2) {
            if (i == 2) return this->z;
        }
        return i == 1 ? this->y : this->x;
    }
    __host__ __device__ constexpr T operator[](int i) const { return Vec(*this)[i]; }
};

}  // namespace detail::glsl

using uint = unsigned;

using vec2 = detail::glsl::Vec<float, 2>;
using vec3 = detail::glsl::Vec<float, 3>;
using vec4 = detail::glsl::Vec<float, 4>;
using ivec2 = detail::glsl::Vec<int, 2>;
using ivec3 = detail::glsl::Vec<int, 3>;
using ivec4 = detail::glsl::Vec<int, 4>;
using uvec2 = detail::glsl::Vec<unsigned, 2>;
using uvec3 = detail::glsl::Vec<unsigned, 3>;
using uvec4 = detail::glsl::Vec<unsigned, 4>;
using bvec2 = detail::glsl::Vec<bool, 2>;
using bvec3 = detail::glsl::Vec<bool, 3>;
using bvec4 = detail::glsl::Vec<bool, 4>;

}  // namespace easel
