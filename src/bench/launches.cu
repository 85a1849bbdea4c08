#include <utility>

#include "bench/launches.h"

namespace easel::bench {
namespace {

// The very files that the framework's side runs.
#include "../../assets/bench/grid_stride.cu"
#include "../../assets/bench/jacobi.cu"

__global__ void classic_wave(uchar4* pixels, int width, int height, float time) {
    const int x = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    const int y = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
    if (x >= width || y >= height) return;
    const float phase = static_cast<float>(y) * (4 * 3.14159265f / static_cast<float>(width)) + time;
    const auto grey = static_cast<unsigned char>(lrintf(255 * fabsf(sinf(phase))));
    pixels[y * width + x] = make_uchar4(grey, grey, grey, 255);
}

}  // namespace

void launch_classic_wave(void* pixels, Extent size, float time, cudaStream_t stream) {
    const dim3 grid((size.width + 15) / 16, (size.height + 15) / 16);
    classic_wave<<<grid, dim3(16, 16), 0, stream>>>(static_cast<uchar4*>(pixels), size.width, size.height, time);
    check_cuda(cudaGetLastError(), "launching the classic wave");
}

void launch_grid_stride_wave(void* pixels, Extent size, float time, cudaStream_t stream) {
    strided_wave<<<dim3(8, 8), dim3(16, 16), 0, stream>>>(static_cast<uchar4*>(pixels), size.width, size.height, time);
    check_cuda(cudaGetLastError(), "launching the grid-stride wave");
}

void launch_jacobi_sweeps(float* field, float* spare, int side, int sweeps, float time, cudaStream_t stream) {
    for (int i = 0; i < sweeps; ++i) {
        sweep<<<dim3(side / 32, side / 8), dim3(32, 8), 0, stream>>>(spare, field, side, side, time);
        std::swap(field, spare);
    }
    check_cuda(cudaGetLastError(), "launching the Jacobi sweeps");
}

}  // namespace easel::bench
