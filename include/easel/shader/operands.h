#pragma once

// What GLSL's functions take and give. An operand is a number, one of GLSL's vectors, a swizzle or one of CUDA's
// vectors. Public functions take a number by value, as device code cannot refer to a constant such as `pi`. They take
// a vector by reference, as a swizzle cannot be copied. So each mix of the two is an overload of its own.

#include "easel/kernel/vector.h"

namespace easel::detail::glsl {

template <class T, int N>
struct Vec;

template <class T, int N, int... Index>
class Swizzle;

template <class A, class B>
inline constexpr bool same = false;
template <class A>
inline constexpr bool same<A, A> = true;

template <bool Condition, class Yes, class No>
struct Choice {
    using Type = Yes;
};
template <class Yes, class No>
struct Choice<false, Yes, No> {
    using Type = No;
};
template <bool Condition, class Yes, class No>
using Either = typename Choice<Condition, Yes, No>::Type;

template <class A>
concept Number = !__is_class(A) && __is_constructible(float, A);

template <class A>
concept Real = same<A, float> || same<A, double>;

template <class T, int N, bool IsGlsl = false>
struct Described {
    static constexpr bool is_glsl = IsGlsl;
    static constexpr int size = N;
    using Part = T;
};

template <class A>
struct Shape : Described<void, 0> {};
/// A literal such as `1.` is a double in C++ and a float in GLSL.
template <Number A>
struct Shape<A> : Described<Either<Real<A>, float, A>, 1> {};
template <class T, int N>
struct Shape<Vec<T, N>> : Described<T, N, true> {};
template <class T, int N, int... Index>
struct Shape<Swizzle<T, N, Index...>> : Described<T, sizeof...(Index), true> {};

/// CUDA's vector of N components, if it has one.
template <class T, int N>
struct Native {
    using Type = Vec<T, N>;
};

#define EASEL_NATIVE(Vector, T, N)             \
    template <>                                \
    struct Shape<Vector> : Described<T, N> {}; \
    template <>                                \
    struct Native<T, N> {                      \
        typedef Vector Type;                   \
    };
EASEL_NATIVE(float2, float, 2)
EASEL_NATIVE(float3, float, 3)
EASEL_NATIVE(float4, float, 4)
EASEL_NATIVE(int2, int, 2)
EASEL_NATIVE(int3, int, 3)
EASEL_NATIVE(int4, int, 4)
EASEL_NATIVE(uint2, unsigned, 2)
EASEL_NATIVE(uint3, unsigned, 3)
EASEL_NATIVE(uint4, unsigned, 4)
#undef EASEL_NATIVE

template <class A>
using PartOf = typename Shape<A>::Part;

/// The type in which operands are combined.
template <class... A>
using Common =
    Either<(same<PartOf<A>, float> || ...), float, Either<(same<PartOf<A>, unsigned> || ...), unsigned, int>>;

template <int N, class... A>
inline constexpr bool any_has = ((Shape<A>::size == N) || ...);

template <class... A>
inline constexpr int size_of = any_has<4, A...> ? 4 : (any_has<3, A...> ? 3 : (any_has<2, A...> ? 2 : 1));

template <class... A>
inline constexpr bool any_is_glsl = (Shape<A>::is_glsl || ...);

template <class A>
inline constexpr bool is_swizzle = false;
template <class T, int N, int... Index>
inline constexpr bool is_swizzle<Swizzle<T, N, Index...>> = true;

/// Vectors of one size.
template <class A, class... Others>
concept Vectors = (Shape<A>::size > 1) && ((Shape<Others>::size == Shape<A>::size) && ...);

/// With one of GLSL's among them, for what easel/kernel.h has for CUDA's.
template <class A, class... Others>
concept GlslVectors = any_is_glsl<A, Others...> && Vectors<A, Others...>;

/// Operands with none of GLSL's vectors among them give one of CUDA's.
template <class T, class... A>
using Result = Either<any_is_glsl<A...>, Vec<T, size_of<A...>>, typename Native<T, size_of<A...>>::Type>;

template <int I, int First, int... Rest>
inline constexpr int nth = nth<I - 1, Rest...>;
template <int First, int... Rest>
inline constexpr int nth<0, First, Rest...> = First;

// The smallest helpers are inlined by force, as a quick build would make a call of each.

/// Component I of an operand. Each component of a number is that number.
template <int I, class A>
__host__ __device__ __forceinline__ constexpr auto part(const A& a) {
    if constexpr (Shape<A>::size == 1) {
        return a;
    } else if constexpr (I == 0) {
        return a.x;
    } else if constexpr (I == 1) {
        return a.y;
    } else if constexpr (I == 2) {
        return a.z;
    } else {
        return a.w;
    }
}
template <int I, class T, int N, int... Index>
__host__ __device__ __forceinline__ T part(const Swizzle<T, N, Index...>& a) {
    return part<nth<I, Index...>>(reinterpret_cast<const Vec<T, N>&>(a));
}

/// Calls `function` with the operands' first components, as numbers of type T, then with their second, and so on.
template <class T, class Function, class... A>
__host__ __device__ __forceinline__ constexpr auto each(Function function, const A&... a) {
    constexpr int size = size_of<A...>;
    const auto x = function(static_cast<T>(part<0>(a))...);
    using Part = decltype(function(static_cast<T>(part<0>(a))...));
    if constexpr (size == 1) {
        return x;
    } else if constexpr (size == 2) {
        return Result<Part, A...>{x, function(static_cast<T>(part<1>(a))...)};
    } else if constexpr (size == 3) {
        return Result<Part, A...>{x, function(static_cast<T>(part<1>(a))...), function(static_cast<T>(part<2>(a))...)};
    } else {
        return Result<Part, A...>{x, function(static_cast<T>(part<1>(a))...), function(static_cast<T>(part<2>(a))...),
                                  function(static_cast<T>(part<3>(a))...)};
    }
}

}  // namespace easel::detail::glsl
