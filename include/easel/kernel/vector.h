#pragma once

// Arithmetic on CUDA's vector types, component by component. These are templates, so your own overloads win.

namespace easel {

inline constexpr float pi = 3.14159265358979f;

namespace detail {

template <class V>
concept Vector = requires(V v) { v.y; } && __is_trivial(V);

template <class V>
using Part = decltype(V::x);

template <Vector V, class Operation>
__host__ __device__ constexpr V each(V a, V b, Operation operation) {
    V result{};
    result.x = operation(a.x, b.x);
    result.y = operation(a.y, b.y);
    if constexpr (requires { a.z; }) result.z = operation(a.z, b.z);
    if constexpr (requires { a.w; }) result.w = operation(a.w, b.w);
    return result;
}

}  // namespace detail

/// A vector with every component `value`, as in `splat<float3>(1)`.
template <detail::Vector V>
__host__ __device__ constexpr V splat(detail::Part<V> value) {
    return detail::each(V{}, V{}, [value](auto, auto) { return value; });
}

// These are written out, as NVRTC before 12.8 cannot debug functions that a macro defines.
template <detail::Vector V>
__host__ __device__ constexpr V operator+(V a, V b) {
    return detail::each(a, b, [](auto x, auto y) { return x + y; });
}
template <detail::Vector V>
__host__ __device__ constexpr V operator+(V a, detail::Part<V> b) {
    return a + splat<V>(b);
}
template <detail::Vector V>
__host__ __device__ constexpr V operator+(detail::Part<V> a, V b) {
    return splat<V>(a) + b;
}
template <detail::Vector V, class Other>
__host__ __device__ constexpr V& operator+=(V& a, Other b) {
    return a = a + b;
}

template <detail::Vector V>
__host__ __device__ constexpr V operator-(V a, V b) {
    return detail::each(a, b, [](auto x, auto y) { return x - y; });
}
template <detail::Vector V>
__host__ __device__ constexpr V operator-(V a, detail::Part<V> b) {
    return a - splat<V>(b);
}
template <detail::Vector V>
__host__ __device__ constexpr V operator-(detail::Part<V> a, V b) {
    return splat<V>(a) - b;
}
template <detail::Vector V, class Other>
__host__ __device__ constexpr V& operator-=(V& a, Other b) {
    return a = a - b;
}

template <detail::Vector V>
__host__ __device__ constexpr V operator*(V a, V b) {
    return detail::each(a, b, [](auto x, auto y) { return x * y; });
}
template <detail::Vector V>
__host__ __device__ constexpr V operator*(V a, detail::Part<V> b) {
    return a * splat<V>(b);
}
template <detail::Vector V>
__host__ __device__ constexpr V operator*(detail::Part<V> a, V b) {
    return splat<V>(a) * b;
}
template <detail::Vector V, class Other>
__host__ __device__ constexpr V& operator*=(V& a, Other b) {
    return a = a * b;
}

template <detail::Vector V>
__host__ __device__ constexpr V operator/(V a, V b) {
    return detail::each(a, b, [](auto x, auto y) { return x / y; });
}
template <detail::Vector V>
__host__ __device__ constexpr V operator/(V a, detail::Part<V> b) {
    return a / splat<V>(b);
}
template <detail::Vector V>
__host__ __device__ constexpr V operator/(detail::Part<V> a, V b) {
    return splat<V>(a) / b;
}
template <detail::Vector V, class Other>
__host__ __device__ constexpr V& operator/=(V& a, Other b) {
    return a = a / b;
}

template <detail::Vector V>
__host__ __device__ constexpr V operator-(V v) {
    return V{} - v;
}

template <detail::Vector V>
__host__ __device__ constexpr detail::Part<V> dot(V a, V b) {
    detail::Part<V> sum = a.x * b.x + a.y * b.y;
    if constexpr (requires { a.z; }) sum += a.z * b.z;
    if constexpr (requires { a.w; }) sum += a.w * b.w;
    return sum;
}

template <detail::Vector V>
__host__ __device__ detail::Part<V> length(V v) {
    return sqrt(dot(v, v));
}

template <detail::Vector V>
__host__ __device__ V normalize(V v) {
    return v * (1 / length(v));
}

template <detail::Vector V>
__host__ __device__ constexpr V cross(V a, V b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// `normal` has length 1.
template <detail::Vector V>
__host__ __device__ constexpr V reflect(V direction, V normal) {
    return direction - 2 * dot(direction, normal) * normal;
}

/// Applies a function of one number to each component, as in `map(v, floorf)`.
template <detail::Vector V, class Function>
__host__ __device__ constexpr V map(V v, Function function) {
    return detail::each(v, v, [&](auto x, auto) { return function(x); });
}

template <detail::Vector V>
__host__ __device__ constexpr V min(V a, V b) {
    return detail::each(a, b, [](auto x, auto y) { return y < x ? y : x; });
}

template <detail::Vector V>
__host__ __device__ constexpr V max(V a, V b) {
    return detail::each(a, b, [](auto x, auto y) { return y > x ? y : x; });
}

/// For a number, or each component of a vector.
template <class T, class Bound>
__host__ __device__ constexpr T clamp(T value, Bound low, Bound high) {
    if constexpr (detail::Vector<T>) {
        return min(max(value, T{} + low), T{} + high);
#ifdef EASEL_CPU
    } else if constexpr (__is_same(T, float) && __is_same(Bound, float)) {
        return easel_cpu::choose(value < low, low, easel_cpu::choose(value > high, high, value));
#endif
    } else {
        return value < low ? low : (value > high ? high : value);
    }
}

/// `a` at t = 0 and `b` at t = 1, for numbers or vectors.
template <class T>
__host__ __device__ constexpr T mix(T a, T b, float t) {
    return a + (b - a) * t;
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
__host__ __device__ constexpr float smoothstep(float from, float to, float x) {
    const float t = clamp((x - from) / (to - from), 0.0f, 1.0f);
    return t * t * (3 - 2 * t);
}

__host__ __device__ inline float fract(float x) { return x - floorf(x); }

__host__ __device__ constexpr float2 to_float(int2 v) { return {static_cast<float>(v.x), static_cast<float>(v.y)}; }
__host__ __device__ constexpr float3 to_float(int3 v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}
__host__ __device__ constexpr float3 xyz(float4 v) { return {v.x, v.y, v.z}; }
__host__ __device__ constexpr float4 with_w(float3 v, float w) { return {v.x, v.y, v.z, w}; }

}  // namespace easel
