#pragma once

// The operators of GLSL's vectors, component by component. They are written out, as NVRTC before 12.8 cannot debug
// functions that a macro defines.

#include "easel/shader/vec.h"

namespace easel::detail::glsl {

template <class A, class B>
    requires GlslVectors<A, B>
__host__ __device__ constexpr auto operator+(const A& a, const B& b) {
    return each<Common<A, B>>([](auto x, auto y) { return x + y; }, a, b);
}
template <GlslVectors A, Number B>
__host__ __device__ constexpr auto operator+(const A& a, B b) {
    return each<Common<A, B>>([](auto x, auto y) { return x + y; }, a, b);
}
template <Number A, GlslVectors B>
__host__ __device__ constexpr auto operator+(A a, const B& b) {
    return each<Common<A, B>>([](auto x, auto y) { return x + y; }, a, b);
}
template <GlslVectors A, class B>
    requires(!Number<B>)
__host__ __device__ constexpr A& operator+=(A& a, const B& b) {
    return a = a + b;
}
template <GlslVectors A, Number B>
__host__ __device__ constexpr A& operator+=(A& a, B b) {
    return a = a + b;
}

template <class A, class B>
    requires GlslVectors<A, B>
__host__ __device__ constexpr auto operator-(const A& a, const B& b) {
    return each<Common<A, B>>([](auto x, auto y) { return x - y; }, a, b);
}
template <GlslVectors A, Number B>
__host__ __device__ constexpr auto operator-(const A& a, B b) {
    return each<Common<A, B>>([](auto x, auto y) { return x - y; }, a, b);
}
template <Number A, GlslVectors B>
__host__ __device__ constexpr auto operator-(A a, const B& b) {
    return each<Common<A, B>>([](auto x, auto y) { return x - y; }, a, b);
}
template <GlslVectors A, class B>
    requires(!Number<B>)
__host__ __device__ constexpr A& operator-=(A& a, const B& b) {
    return a = a - b;
}
template <GlslVectors A, Number B>
__host__ __device__ constexpr A& operator-=(A& a, B b) {
    return a = a - b;
}

template <class A, class B>
    requires GlslVectors<A, B>
__host__ __device__ constexpr auto operator*(const A& a, const B& b) {
    return each<Common<A, B>>([](auto x, auto y) { return x * y; }, a, b);
}
template <GlslVectors A, Number B>
__host__ __device__ constexpr auto operator*(const A& a, B b) {
    return each<Common<A, B>>([](auto x, auto y) { return x * y; }, a, b);
}
template <Number A, GlslVectors B>
__host__ __device__ constexpr auto operator*(A a, const B& b) {
    return each<Common<A, B>>([](auto x, auto y) { return x * y; }, a, b);
}
template <GlslVectors A, class B>
    requires(!Number<B>)
__host__ __device__ constexpr A& operator*=(A& a, const B& b) {
    return a = a * b;
}
template <GlslVectors A, Number B>
__host__ __device__ constexpr A& operator*=(A& a, B b) {
    return a = a * b;
}

template <class A, class B>
    requires GlslVectors<A, B>
__host__ __device__ constexpr auto operator/(const A& a, const B& b) {
    return each<Common<A, B>>([](auto x, auto y) { return x / y; }, a, b);
}
template <GlslVectors A, Number B>
__host__ __device__ constexpr auto operator/(const A& a, B b) {
    return each<Common<A, B>>([](auto x, auto y) { return x / y; }, a, b);
}
template <Number A, GlslVectors B>
__host__ __device__ constexpr auto operator/(A a, const B& b) {
    return each<Common<A, B>>([](auto x, auto y) { return x / y; }, a, b);
}
template <GlslVectors A, class B>
    requires(!Number<B>)
__host__ __device__ constexpr A& operator/=(A& a, const B& b) {
    return a = a / b;
}
template <GlslVectors A, Number B>
__host__ __device__ constexpr A& operator/=(A& a, B b) {
    return a = a / b;
}

template <class A, class B>
    requires GlslVectors<A, B>
__host__ __device__ constexpr auto operator%(const A& a, const B& b) {
    return each<Common<A, B>>([](auto x, auto y) { return x % y; }, a, b);
}
template <GlslVectors A, Number B>
__host__ __device__ constexpr auto operator%(const A& a, B b) {
    return each<Common<A, B>>([](auto x, auto y) { return x % y; }, a, b);
}
template <Number A, GlslVectors B>
__host__ __device__ constexpr auto operator%(A a, const B& b) {
    return each<Common<A, B>>([](auto x, auto y) { return x % y; }, a, b);
}
template <GlslVectors A, class B>
    requires(!Number<B>)
__host__ __device__ constexpr A& operator%=(A& a, const B& b) {
    return a = a % b;
}
template <GlslVectors A, Number B>
__host__ __device__ constexpr A& operator%=(A& a, B b) {
    return a = a % b;
}

template <class A, class B>
    requires GlslVectors<A, B>
__host__ __device__ constexpr auto operator&(const A& a, const B& b) {
    return each<Common<A, B>>([](auto x, auto y) { return x & y; }, a, b);
}
template <GlslVectors A, Number B>
__host__ __device__ constexpr auto operator&(const A& a, B b) {
    return each<Common<A, B>>([](auto x, auto y) { return x & y; }, a, b);
}
template <Number A, GlslVectors B>
__host__ __device__ constexpr auto operator&(A a, const B& b) {
    return each<Common<A, B>>([](auto x, auto y) { return x & y; }, a, b);
}
template <GlslVectors A, class B>
    requires(!Number<B>)
__host__ __device__ constexpr A& operator&=(A& a, const B& b) {
    return a = a & b;
}
template <GlslVectors A, Number B>
__host__ __device__ constexpr A& operator&=(A& a, B b) {
    return a = a & b;
}

template <class A, class B>
    requires GlslVectors<A, B>
__host__ __device__ constexpr auto operator|(const A& a, const B& b) {
    return each<Common<A, B>>([](auto x, auto y) { return x | y; }, a, b);
}
template <GlslVectors A, Number B>
__host__ __device__ constexpr auto operator|(const A& a, B b) {
    return each<Common<A, B>>([](auto x, auto y) { return x | y; }, a, b);
}
template <Number A, GlslVectors B>
__host__ __device__ constexpr auto operator|(A a, const B& b) {
    return each<Common<A, B>>([](auto x, auto y) { return x | y; }, a, b);
}
template <GlslVectors A, class B>
    requires(!Number<B>)
__host__ __device__ constexpr A& operator|=(A& a, const B& b) {
    return a = a | b;
}
template <GlslVectors A, Number B>
__host__ __device__ constexpr A& operator|=(A& a, B b) {
    return a = a | b;
}

template <class A, class B>
    requires GlslVectors<A, B>
__host__ __device__ constexpr auto operator^(const A& a, const B& b) {
    return each<Common<A, B>>([](auto x, auto y) { return x ^ y; }, a, b);
}
template <GlslVectors A, Number B>
__host__ __device__ constexpr auto operator^(const A& a, B b) {
    return each<Common<A, B>>([](auto x, auto y) { return x ^ y; }, a, b);
}
template <Number A, GlslVectors B>
__host__ __device__ constexpr auto operator^(A a, const B& b) {
    return each<Common<A, B>>([](auto x, auto y) { return x ^ y; }, a, b);
}
template <GlslVectors A, class B>
    requires(!Number<B>)
__host__ __device__ constexpr A& operator^=(A& a, const B& b) {
    return a = a ^ b;
}
template <GlslVectors A, Number B>
__host__ __device__ constexpr A& operator^=(A& a, B b) {
    return a = a ^ b;
}

template <class A, class B>
    requires GlslVectors<A, B>
__host__ __device__ constexpr auto operator<<(const A& a, const B& b) {
    return each<Common<A>>([](auto x, auto y) { return x << y; }, a, b);
}
template <GlslVectors A, Number B>
__host__ __device__ constexpr auto operator<<(const A& a, B b) {
    return each<Common<A>>([](auto x, auto y) { return x << y; }, a, b);
}
template <GlslVectors A, class B>
    requires(!Number<B>)
__host__ __device__ constexpr A& operator<<=(A& a, const B& b) {
    return a = a << b;
}
template <GlslVectors A, Number B>
__host__ __device__ constexpr A& operator<<=(A& a, B b) {
    return a = a << b;
}

template <class A, class B>
    requires GlslVectors<A, B>
__host__ __device__ constexpr auto operator>>(const A& a, const B& b) {
    return each<Common<A>>([](auto x, auto y) { return x >> y; }, a, b);
}
template <GlslVectors A, Number B>
__host__ __device__ constexpr auto operator>>(const A& a, B b) {
    return each<Common<A>>([](auto x, auto y) { return x >> y; }, a, b);
}
template <GlslVectors A, class B>
    requires(!Number<B>)
__host__ __device__ constexpr A& operator>>=(A& a, const B& b) {
    return a = a >> b;
}
template <GlslVectors A, Number B>
__host__ __device__ constexpr A& operator>>=(A& a, B b) {
    return a = a >> b;
}

template <GlslVectors A>
__host__ __device__ constexpr auto operator+(const A& a) {
    return each<PartOf<A>>([](auto x) { return +x; }, a);
}

template <GlslVectors A>
__host__ __device__ constexpr auto operator-(const A& a) {
    return each<PartOf<A>>([](auto x) { return -x; }, a);
}

template <GlslVectors A>
__host__ __device__ constexpr auto operator~(const A& a) {
    return each<PartOf<A>>([](auto x) { return ~x; }, a);
}

/// C++ reads GLSL's `not(v)` as this.
template <GlslVectors A>
__host__ __device__ constexpr auto operator!(const A& a) {
    return each<PartOf<A>>([](auto x) { return !x; }, a);
}

template <GlslVectors A>
__host__ __device__ constexpr A& operator++(A& a) {
    return a += 1;
}
template <GlslVectors A>
__host__ __device__ constexpr auto operator++(A& a, int) {
    const auto before = +a;
    a += 1;
    return before;
}

template <GlslVectors A>
__host__ __device__ constexpr A& operator--(A& a) {
    return a -= 1;
}
template <GlslVectors A>
__host__ __device__ constexpr auto operator--(A& a, int) {
    const auto before = +a;
    a -= 1;
    return before;
}

/// Whether every component is equal. C++ makes `!=` from it.
template <class A, class B>
    requires GlslVectors<A, B>
__host__ __device__ constexpr bool operator==(const A& a, const B& b) {
    bool equal = part<0>(a) == part<0>(b) && part<1>(a) == part<1>(b);
    if constexpr (size_of<A> > 2) equal = equal && part<2>(a) == part<2>(b);
    if constexpr (size_of<A> > 3) equal = equal && part<3>(a) == part<3>(b);
    return equal;
}

}  // namespace easel::detail::glsl
