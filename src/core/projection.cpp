#include "core/projection.h"

#include <cmath>
#include <numbers>

namespace easel {

Matrix4 to_eye_matrix(const Geometry& view) {
    Matrix4 matrix{};
    for (std::size_t row = 0; row < 3; ++row) {
        double shift = 0;
        for (std::size_t column = 0; column < 3; ++column) {
            matrix[4 * row + column] = static_cast<float>(view.camera[4 * column + row]);
            shift -= view.camera[4 * column + row] * view.camera[4 * column + 3];
        }
        matrix[4 * row + 3] = static_cast<float>(shift);
    }
    matrix[15] = 1;
    return matrix;
}

Matrix4 projection_matrix(const Geometry& view, Extent target) {
    const double focal = 1 / std::tan(view.camera[16] * std::numbers::pi / 360);
    Matrix4 matrix{};
    matrix[0] = static_cast<float>(focal * target.height / target.width);
    matrix[5] = static_cast<float>(-focal);
    matrix[10] = matrix[14] = -1;
    matrix[11] = static_cast<float>(-2 * view.nearest);
    return matrix;
}

}  // namespace easel
