// A host matrix as a texture, drawn as a heat map. `easel-matrix FILE.png` also saves the last frame.
#include <easel/easel.h>

#include <cmath>
#include <cstdio>
#include <numbers>

namespace {

constexpr int side = 768;

/// The basis of the discrete cosine transform, one frequency a row, stored column by column as BLAS would have it.
std::vector<float> cosine_basis(int rows, int cols) {
    std::vector<float> values;
    for (int col = 0; col < cols; ++col) {
        for (int row = 0; row < rows; ++row) values.push_back(std::cos(std::numbers::pi * row * (col + 0.5) / cols));
    }
    return values;
}

/// Blue for -1, white for 0 and red for 1.
__global__ void draw(easel::Surface<uchar4, 2> canvas, easel::MatrixView<float> m, bool smooth) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    const float row = (y + 0.5f) * m.rows() / side;
    const float col = (x + 0.5f) * m.cols() / side;
    const float value = smooth ? m.interpolated(row - 0.5f, col - 0.5f) : m(row, col);
    const float pale = 255 * (1 - fabsf(value));
    canvas.write(make_uchar4(value > 0 ? 255 : pale, pale, value < 0 ? 255 : pale, 255), x, y);
}

}  // namespace

int main(int argc, char** argv) try {
    const easel::Stream stream;
    easel::Window window("Matrix - Kernel Easel", {side, side});
    easel::SharedTexture<uchar4, 2> canvas({side, side});
    easel::Matrix<float> matrix;
    int rows = 12;
    int cols = 16;
    bool smooth = false;
    while (window.is_open()) {
        window.slider("rows", rows, 0, 64);
        window.slider("columns", cols, 0, 64);
        window.checkbox("smooth", smooth);
        if (rows != matrix.rows() || cols != matrix.cols()) {
            const std::vector<float> values = cosine_basis(rows, cols);
            matrix = easel::StridedMatrix(values, {rows, cols, easel::Order::column_major});
        }
        {
            const auto mapped = canvas.map(stream);
            draw<<<dim3(side / 16, side / 16), dim3(16, 16), 0, stream>>>(mapped.surface(), matrix.view(), smooth);
            easel::check_cuda(cudaGetLastError(), "draw");
        }
        window.show(canvas);
    }
    if (argc > 1) easel::write_array(argv[1], canvas.read_back_array(stream));
} catch (const easel::Error& error) {
    std::fprintf(stderr, "easel-matrix: %s\n", error.what());
    return 1;
}
