#include "core/fail.h"
#include "cu/device.h"
#include "cu/texture.h"
#include "easel/detail/matrix_core.h"

namespace easel::detail {

void require_matrix(const HostArray& array) {
    if (array.format().channels != 1 || array.extent().depth != 1) {
        fail("an array of {} is not a matrix, which has one channel and two dimensions", cu::describe(array.layout()));
    }
}

void wait_for_device() { check_cuda(cudaDeviceSynchronize(), "cudaDeviceSynchronize"); }

MatrixTexture::MatrixTexture(std::int64_t rows, std::int64_t cols, Scalar scalar) {
    if (rows < 0 || cols < 0) fail("a matrix cannot have {} rows and {} columns: both are 0 or more", rows, cols);
    if (rows == 0 && cols == 0) return;
    const int most_rows = cu::attribute(cudaDevAttrMaxSurface2DHeight);
    const int most_cols = cu::attribute(cudaDevAttrMaxSurface2DWidth);
    if (rows > most_rows || cols > most_cols) {
        fail("a matrix cannot have {} rows and {} columns: this device takes up to {} and {}", rows, cols, most_rows,
             most_cols);
    }
    extent_ = {static_cast<int>(cols), static_cast<int>(rows)};
    if (extent_.count() == 0) return;
    texture_ = DeviceTexture({extent_, 2, scalar == Scalar::f64 ? Format{Scalar::i32, 2} : Format{scalar, 1}}, {});
    if (scalar == Scalar::f32) linear_ = texture_.texels().array().make_texture({.filter = Filter::linear});
}

cudaTextureObject_t MatrixTexture::nearest() const {
    return extent_.count() == 0 ? 0 : texture_.texels().sampler().object;
}

void MatrixTexture::upload(const void* rows, cudaStream_t stream) const {
    if (extent_.count() > 0) texture_.texels().upload(rows, extent_.count(), stream);
}

void MatrixTexture::read_back(void* rows, cudaStream_t stream) const {
    if (extent_.count() > 0) texture_.texels().read_back(rows, stream);
}

}  // namespace easel::detail
