#pragma once

// GLSL's mat2 and mat3. Constructors fill them column by column, and `m[c][r]` is row r of column c.

#include "easel/shader/geometry.h"

namespace easel {
namespace detail::glsl {

/// `C...` numbers the columns, from 0.
template <int... C>
struct Mat {
    static constexpr int size = sizeof...(C);
    using Column = Vec<float, size>;

    Column columns[size];

    Mat() = default;

    template <Number A>
    __host__ __device__ constexpr explicit Mat(A diagonal) : columns{axis<C>(static_cast<float>(diagonal))...} {}

    template <Number... A>
        requires(sizeof...(A) == size * size)
    __host__ __device__ constexpr Mat(A... a) : Mat(List<float, size * size>{static_cast<float>(a)...}) {}

    template <class... A>
        requires(!Number<A> || ...) && fills<size * size, A...>
    __host__ __device__ constexpr explicit(sizeof...(A) == 1) Mat(const A&... a)
        : Mat(gather<float, size * size>(a...)) {}

    /// Takes the top left corner of a larger matrix, and puts a smaller one in that of the identity.
    template <int... Other>
        requires(sizeof...(Other) != size)
    __host__ __device__ constexpr explicit Mat(Mat<Other...> other) : columns{resized<C>(other)...} {}

    __host__ __device__ constexpr Column& operator[](int c) { return columns[c]; }
    __host__ __device__ constexpr const Column& operator[](int c) const { return columns[c]; }

private:
    __host__ __device__ constexpr explicit Mat(List<float, size * size> list) : columns{slice<C>(list)...} {}

    template <int I>
    __host__ __device__ static constexpr Column axis(float length) {
        return {(C == I ? length : 0)...};
    }

    template <int I>
    __host__ __device__ static constexpr Column slice(const List<float, size * size>& list) {
        return {list.parts[I * size + C]...};
    }

    template <int I, class Other>
    __host__ __device__ static constexpr Column resized(const Other& other) {
        if constexpr (I >= Other::size) {
            return axis<I>(1);
        } else if constexpr (Other::size < size) {
            return Column(other[I], 0);
        } else {
            return Column(other[I]);
        }
    }
};

template <class A>
inline constexpr bool is_matrix = false;
template <int... C>
inline constexpr bool is_matrix<Mat<C...>> = true;

/// The vector is a column.
template <int... C, Vectors V>
    requires(size_of<V> == sizeof...(C))
__host__ __device__ constexpr Result<float, V> operator*(Mat<C...> m, const V& v) {
    return (... + (m[C] * part<C>(v)));
}

/// The vector is a row.
template <int... C, Vectors V>
    requires(size_of<V> == sizeof...(C))
__host__ __device__ constexpr Result<float, V> operator*(const V& v, Mat<C...> m) {
    return {dot(v, m[C])...};
}

template <int... C>
__host__ __device__ constexpr Mat<C...> operator*(Mat<C...> a, Mat<C...> b) {
    return {(a * b[C])...};
}

/// Column I of a matrix. A number stands for every column.
template <int I, class A>
__host__ __device__ constexpr auto column(const A& a) {
    if constexpr (is_matrix<A>) {
        return a[I];
    } else {
        return a;
    }
}

/// Two matrices of one size, or a matrix and a number.
template <class A, class B>
concept Matrices = (is_matrix<A> && (same<A, B> || Number<B>)) || (Number<A> && is_matrix<B>);

template <class Function, class A, class B>
__host__ __device__ constexpr auto each_column(Function function, const A& a, const B& b) {
    using Matrix = Either<is_matrix<A>, A, B>;
    const auto first = function(column<0>(a), column<0>(b));
    const auto second = function(column<1>(a), column<1>(b));
    if constexpr (Matrix::size == 2) {
        return Matrix(first, second);
    } else {
        return Matrix(first, second, function(column<2>(a), column<2>(b)));
    }
}

template <class A, class B>
    requires Matrices<A, B>
__host__ __device__ constexpr auto operator+(A a, B b) {
    return each_column([](auto x, auto y) { return x + y; }, a, b);
}

template <class A, class B>
    requires Matrices<A, B>
__host__ __device__ constexpr auto operator-(A a, B b) {
    return each_column([](auto x, auto y) { return x - y; }, a, b);
}

template <class A, class B>
    requires Matrices<A, B> && (!same<A, B>)
__host__ __device__ constexpr auto operator*(A a, B b) {
    return each_column([](auto x, auto y) { return x * y; }, a, b);
}

template <class A, class B>
    requires Matrices<A, B>
__host__ __device__ constexpr auto operator/(A a, B b) {
    return each_column([](auto x, auto y) { return x / y; }, a, b);
}

template <int... C>
__host__ __device__ constexpr Mat<C...> operator-(Mat<C...> m) {
    return {-m[C]...};
}

template <int... C>
__host__ __device__ constexpr bool operator==(Mat<C...> a, Mat<C...> b) {
    return ((a[C] == b[C]) && ...);
}

template <int... C, class B>
__host__ __device__ constexpr Mat<C...>& operator+=(Mat<C...>& a, B b) {
    return a = a + b;
}

template <int... C, class B>
__host__ __device__ constexpr Mat<C...>& operator-=(Mat<C...>& a, B b) {
    return a = a - b;
}

template <int... C, class B>
__host__ __device__ constexpr Mat<C...>& operator*=(Mat<C...>& a, B b) {
    return a = a * b;
}

template <int... C, class B>
__host__ __device__ constexpr Mat<C...>& operator/=(Mat<C...>& a, B b) {
    return a = a / b;
}

template <int I, int... C>
__host__ __device__ constexpr Vec<float, sizeof...(C)> row(const Mat<C...>& m) {
    return {part<I>(m[C])...};
}

}  // namespace detail::glsl

using mat2 = detail::glsl::Mat<0, 1>;
using mat3 = detail::glsl::Mat<0, 1, 2>;

template <int... C>
__host__ __device__ constexpr auto transpose(detail::glsl::Mat<C...> m) {
    return detail::glsl::Mat<C...>(detail::glsl::row<C>(m)...);
}

template <int... C>
__host__ __device__ constexpr float determinant(detail::glsl::Mat<C...> m) {
    if constexpr (sizeof...(C) == 2) {
        return m[0].x * m[1].y - m[1].x * m[0].y;
    } else {
        return dot(m[0], cross(m[1], m[2]));
    }
}

/// The adjugate over the determinant, so a singular matrix gives infinities or NaN.
template <int... C>
__host__ __device__ constexpr auto inverse(detail::glsl::Mat<C...> m) {
    using Matrix = detail::glsl::Mat<C...>;
    if constexpr (sizeof...(C) == 2) {
        return Matrix(m[1].y, -m[0].y, -m[1].x, m[0].x) / determinant(m);
    } else {
        return transpose(Matrix(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]))) / determinant(m);
    }
}

template <int... C>
__host__ __device__ constexpr auto matrixCompMult(detail::glsl::Mat<C...> a, detail::glsl::Mat<C...> b) {
    return detail::glsl::Mat<C...>((a[C] * b[C])...);
}

template <class A, class B>
    requires detail::glsl::Vectors<A, B> && (detail::glsl::size_of<A> == 2 || detail::glsl::size_of<A> == 3)
__host__ __device__ constexpr auto outerProduct(const A& column, const B& row) {
    const detail::glsl::Vec<float, detail::glsl::size_of<A>> left(column);
    const detail::glsl::Vec<float, detail::glsl::size_of<A>> right(row);
    if constexpr (detail::glsl::size_of<A> == 2) {
        return mat2(left * right.x, left * right.y);
    } else {
        return mat3(left * right.x, left * right.y, left * right.z);
    }
}

}  // namespace easel
