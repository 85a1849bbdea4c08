#pragma once

#include "easel/detail/matrix_core.h"

namespace easel {

/// What a kernel takes to read a Matrix. It is valid until the matrix changes shape or is destroyed.
template <class T>
class MatrixView {
public:
    explicit MatrixView(const detail::MatrixTexture& texture)
        : nearest_(texture.nearest()), linear_(texture.linear()), extent_(texture.extent()) {}

    [[nodiscard]] __host__ __device__ int rows() const { return extent_.height; }
    [[nodiscard]] __host__ __device__ int cols() const { return extent_.width; }

#ifdef __CUDACC__
    /// Zero outside the matrix.
    __device__ T operator()(int row, int col) const {
        if (row < 0 || col < 0 || row >= rows() || col >= cols()) return 0;
        const float x = static_cast<float>(col) + 0.5f;
        const float y = static_cast<float>(row) + 0.5f;
        if constexpr (std::is_same_v<T, double>) {
            const int2 words = tex2D<int2>(nearest_, x, y);
            return __hiloint2double(words.y, words.x);
        } else {
            return tex2D<T>(nearest_, x, y);
        }
    }

    /// Bilinear between the entries, in steps of 1/256, and clamped at the edges. Zero if the matrix is empty.
    [[nodiscard]] __device__ float interpolated(float row, float col) const {
        static_assert(std::is_same_v<T, float>, "only a matrix of floats can be filtered");
        return linear_ == 0 ? 0.0f : tex2D<float>(linear_, col + 0.5f, row + 0.5f);
    }
#endif

private:
    cudaTextureObject_t nearest_;
    cudaTextureObject_t linear_;
    Extent extent_;
};

/// A matrix of float, int or double, held without loss in a texture on the current device. It may be empty.
/// Everything that changes it blocks, and reallocates only if the shape changes. A shape past the device's limit
/// throws Error and leaves it as it was.
template <class T>
class Matrix {
    static_assert(std::is_same_v<T, float> || std::is_same_v<T, int> || std::is_same_v<T, double>,
                  "a Matrix holds float, int or double");

public:
    Matrix() = default;
    /// Starts at zero.
    Matrix(int rows, int cols) : texture_(rows, cols, scalar) {}
    template <HostMatrix M>
    explicit Matrix(const M& values) {
        assign(values, cudaStreamPerThread);
    }

    /// `assign`, after waiting for all work on the device.
    template <HostMatrix M>
    Matrix& operator=(const M& values) {
        detail::wait_for_device();
        assign(values, cudaStreamPerThread);
        return *this;
    }

    /// Takes the shape and entries of `values`, after the work queued on `stream`.
    template <HostMatrix M>
    void assign(const M& values, cudaStream_t stream) {
        reshape(static_cast<std::int64_t>(values.rows()), static_cast<std::int64_t>(values.cols()));
        texture_.upload(detail::pack_rows<T>(values).data(), stream);
    }

    /// The same from a one-channel array, such as a file's, as HostArray::converted converts it.
    void assign(const HostArray& values, cudaStream_t stream) {
        detail::require_matrix(values);
        reshape(values.extent().height, values.extent().width);
        texture_.upload(values.converted({scalar, 1}).bytes().data(), stream);
    }

    [[nodiscard]] int rows() const { return texture_.extent().height; }
    [[nodiscard]] int cols() const { return texture_.extent().width; }
    [[nodiscard]] bool empty() const { return texture_.extent().count() == 0; }
    [[nodiscard]] MatrixView<T> view() const { return MatrixView<T>(texture_); }

    /// The entries, row by row. Blocks.
    [[nodiscard]] std::vector<T> read_back(cudaStream_t stream) const {
        std::vector<T> values(texture_.extent().count());
        texture_.read_back(values.data(), stream);
        return values;
    }

private:
    static constexpr Scalar scalar =
        std::is_same_v<T, int> ? Scalar::i32 : (std::is_same_v<T, float> ? Scalar::f32 : Scalar::f64);

    void reshape(std::int64_t new_rows, std::int64_t new_cols) {
        if (new_rows != rows() || new_cols != cols()) texture_ = detail::MatrixTexture(new_rows, new_cols, scalar);
    }

    detail::MatrixTexture texture_;
};

}  // namespace easel
