#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "easel/error.h"

namespace easel {

/// Any matrix in host memory, such as Eigen's.
template <class M>
concept HostMatrix = requires(const M& matrix) {
    static_cast<std::int64_t>(matrix.rows());
    static_cast<std::int64_t>(matrix.cols());
    matrix(0, 0);
};

enum class Order : std::uint8_t { row_major, column_major };

struct MatrixLayout {
    int rows = 0;
    int cols = 0;
    Order order = Order::row_major;
    /// Elements from the start of one row to the next, or of one column if column-major; 0 if they are packed.
    int stride = 0;
};

/// Borrowed host memory, seen as a HostMatrix.
template <class T>
class StridedMatrix {
public:
    /// Throws Error if the layout does not fit in `values`.
    StridedMatrix(std::span<const T> values, MatrixLayout layout) : values_(values), layout_(layout) {
        const bool by_rows = layout.order == Order::row_major;
        const std::int64_t lines = by_rows ? layout.rows : layout.cols;
        const int length = by_rows ? layout.cols : layout.rows;
        if (layout.stride == 0) layout_.stride = length;
        if (lines < 0 || length < 0) refuse("cannot be: rows and columns are 0 or more");
        if (layout_.stride < length) {
            refuse("cannot have a stride of " + std::to_string(layout.stride) + ": it takes " + std::to_string(length) +
                   " or more");
        }
        const std::int64_t needed = lines == 0 || length == 0 ? 0 : (lines - 1) * layout_.stride + length;
        if (static_cast<std::size_t>(needed) > values.size()) {
            refuse("takes " + std::to_string(needed) + " elements, but there are " + std::to_string(values.size()));
        }
    }

    [[nodiscard]] int rows() const { return layout_.rows; }
    [[nodiscard]] int cols() const { return layout_.cols; }
    /// Both must be in range.
    [[nodiscard]] T operator()(int row, int col) const {
        const auto stride = static_cast<std::size_t>(layout_.stride);
        return values_[layout_.order == Order::row_major ? row * stride + col : col * stride + row];
    }

private:
    [[noreturn]] void refuse(const std::string& why) const {
        throw Error("a matrix of " + std::to_string(rows()) + " rows and " + std::to_string(cols()) + " columns " +
                    why);
    }

    std::span<const T> values_;
    MatrixLayout layout_;
};

template <class Values>
StridedMatrix(const Values&, MatrixLayout) -> StridedMatrix<typename Values::value_type>;

}  // namespace easel
