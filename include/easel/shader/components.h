#pragma once

// The names of a vector's components, and its swizzles.

#include "easel/shader/operands.h"

namespace easel::detail::glsl {

template <class T, int N>
struct List {
    T parts[N];
};

/// Laid out as CUDA's vectors are.
template <class T, int N>
struct Components;

/// The components `Index...` of a vector that has N. It holds nothing: it lies at the start of that vector, and works
/// on what lies around it. A union of the whole vector would need a nameless struct, which NVRTC 12.6 does not have.
template <class T, int N, int... Index>
class Swizzle {
public:
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): the value is copied first.
    __host__ __device__ Swizzle& operator=(const Swizzle& other) { return *this = Vec<T, sizeof...(Index)>(other); }

    __host__ __device__ Swizzle& operator=(Vec<T, sizeof...(Index)> value) {
        int next = 0;
        ((reinterpret_cast<Vec<T, N>&>(*this)[Index] = value[next++]), ...);
        return *this;
    }

private:
    // Apart from its vector, a swizzle would mean nothing. In place of `auto q = p.xy`, write `vec2 q = p.xy`.
    friend Components<T, N>;
    Swizzle() = default;
    Swizzle(const Swizzle&) = default;
};

// Each step declares the swizzles that are one letter longer than `place`, and goes on from each with the next step.
// A macro cannot call itself, so there is one for each length.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of names.
#define EASEL_HAS_Z_2(...)
#define EASEL_HAS_Z_3(...) __VA_ARGS__
#define EASEL_HAS_Z_4(...) __VA_ARGS__
#define EASEL_HAS_W_2(...)
#define EASEL_HAS_W_3(...)
#define EASEL_HAS_W_4(...) __VA_ARGS__
#define EASEL_SWIZZLE(N, place, color, ...) Swizzle<T, N, __VA_ARGS__> place, color;
#define EASEL_FROM_THREE(N, place, color, ...)                            \
    EASEL_SWIZZLE(N, place, color, __VA_ARGS__)                           \
    EASEL_SWIZZLE(N, place##x, color##r, __VA_ARGS__, 0)                  \
    EASEL_SWIZZLE(N, place##y, color##g, __VA_ARGS__, 1)                  \
    EASEL_HAS_Z_##N(EASEL_SWIZZLE(N, place##z, color##b, __VA_ARGS__, 2)) \
        EASEL_HAS_W_##N(EASEL_SWIZZLE(N, place##w, color##a, __VA_ARGS__, 3))
#define EASEL_FROM_TWO(N, place, color, ...)                                 \
    EASEL_SWIZZLE(N, place, color, __VA_ARGS__)                              \
    EASEL_FROM_THREE(N, place##x, color##r, __VA_ARGS__, 0)                  \
    EASEL_FROM_THREE(N, place##y, color##g, __VA_ARGS__, 1)                  \
    EASEL_HAS_Z_##N(EASEL_FROM_THREE(N, place##z, color##b, __VA_ARGS__, 2)) \
        EASEL_HAS_W_##N(EASEL_FROM_THREE(N, place##w, color##a, __VA_ARGS__, 3))
#define EASEL_FROM_ONE(N, place, color, first)                       \
    EASEL_FROM_TWO(N, place##x, color##r, first, 0)                  \
    EASEL_FROM_TWO(N, place##y, color##g, first, 1)                  \
    EASEL_HAS_Z_##N(EASEL_FROM_TWO(N, place##z, color##b, first, 2)) \
        EASEL_HAS_W_##N(EASEL_FROM_TWO(N, place##w, color##a, first, 3))
// NOLINTEND(bugprone-macro-parentheses)

// Easel reads only a union's first member when it binds an argument.
template <class T>
struct alignas(2 * sizeof(T)) Components<T, 2> {
    union {
        T x, r;
        EASEL_FROM_ONE(2, x, r, 0)
        EASEL_FROM_ONE(2, y, g, 1)
    };
    union {
        T y, g;
    };

    Components() = default;
    __host__ __device__ __forceinline__ constexpr explicit Components(List<T, 2> list)
        : x(list.parts[0]), y(list.parts[1]) {}
};

template <class T>
struct Components<T, 3> {
    union {
        T x, r;
        EASEL_FROM_ONE(3, x, r, 0)
        EASEL_FROM_ONE(3, y, g, 1)
        EASEL_FROM_ONE(3, z, b, 2)
    };
    union {
        T y, g;
    };
    union {
        T z, b;
    };

    Components() = default;
    __host__ __device__ __forceinline__ constexpr explicit Components(List<T, 3> list)
        : x(list.parts[0]), y(list.parts[1]), z(list.parts[2]) {}
};

template <class T>
struct alignas(4 * sizeof(T)) Components<T, 4> {
    union {
        T x, r;
        EASEL_FROM_ONE(4, x, r, 0)
        EASEL_FROM_ONE(4, y, g, 1)
        EASEL_FROM_ONE(4, z, b, 2)
        EASEL_FROM_ONE(4, w, a, 3)
    };
    union {
        T y, g;
    };
    union {
        T z, b;
    };
    union {
        T w, a;
    };

    Components() = default;
    __host__ __device__ __forceinline__ constexpr explicit Components(List<T, 4> list)
        : x(list.parts[0]), y(list.parts[1]), z(list.parts[2]), w(list.parts[3]) {}
};

#undef EASEL_FROM_ONE
#undef EASEL_FROM_TWO
#undef EASEL_FROM_THREE
#undef EASEL_SWIZZLE
#undef EASEL_HAS_W_4
#undef EASEL_HAS_W_3
#undef EASEL_HAS_W_2
#undef EASEL_HAS_Z_4
#undef EASEL_HAS_Z_3
#undef EASEL_HAS_Z_2

}  // namespace easel::detail::glsl
