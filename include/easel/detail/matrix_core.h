#pragma once

// The untyped texture under Matrix. Not part of the stable interface.

#include <limits>

#include "easel/detail/texture_core.h"
#include "easel/host_matrix.h"

namespace easel::detail {

/// The entries as T, row by row.
template <class T, HostMatrix M>
[[nodiscard]] std::vector<T> pack_rows(const M& matrix) {
    using Entry = std::remove_cvref_t<decltype(matrix(0, 0))>;
    static_assert(std::numeric_limits<Entry>::digits <= std::numeric_limits<T>::digits &&
                      (std::is_floating_point_v<T> || !std::is_floating_point_v<Entry>),
                  "these entries do not fit the Matrix's type without loss; convert them first");
    const auto rows = static_cast<int>(matrix.rows());
    const auto cols = static_cast<int>(matrix.cols());
    std::vector<T> values;
    values.reserve(Extent{cols, rows}.count());
    for (int row = 0; row < rows; ++row) {
        for (int col = 0; col < cols; ++col) values.push_back(static_cast<T>(matrix(row, col)));
    }
    return values;
}

/// Throws Error unless `array` has one channel and at most two dimensions.
void require_matrix(const HostArray& array);
void wait_for_device();

/// Rows along y and columns along x. A double is two 32-bit channels.
class MatrixTexture {
public:
    MatrixTexture() = default;
    /// Throws Error for a shape that is negative or past the device's limit.
    MatrixTexture(std::int64_t rows, std::int64_t cols, Scalar scalar);
    MatrixTexture(MatrixTexture&& other) noexcept { swap(other); }
    MatrixTexture& operator=(MatrixTexture&& other) noexcept {
        MatrixTexture(std::move(other)).swap(*this);
        return *this;
    }

    [[nodiscard]] Extent extent() const { return extent_; }
    /// Null while it is empty; `linear` also unless it holds floats.
    [[nodiscard]] cudaTextureObject_t nearest() const;
    [[nodiscard]] cudaTextureObject_t linear() const { return linear_.get(); }

    void upload(const void* rows, cudaStream_t stream) const;
    void read_back(void* rows, cudaStream_t stream) const;

private:
    void swap(MatrixTexture& other) noexcept {
        std::swap(extent_, other.extent_);
        std::swap(linear_, other.linear_);
        std::swap(texture_, other.texture_);
    }

    Extent extent_{0, 0};
    // Destroyed after the texture, which waits for kernels.
    TextureObject linear_;
    DeviceTexture texture_;
};

}  // namespace easel::detail
