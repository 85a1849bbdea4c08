#include "classic_loop.h"

namespace easel::benchmarks {
namespace {

__global__ void wave(uchar4* pixels, int width, int height, float time) {
    const int x = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    const int y = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
    if (x >= width || y >= height) return;
    const float phase = static_cast<float>(y) * (4 * 3.14159265f / static_cast<float>(width)) + time;
    const auto grey = static_cast<unsigned char>(lrintf(255 * fabsf(sinf(phase))));
    pixels[y * width + x] = make_uchar4(grey, grey, grey, 255);
}

}  // namespace

void launch_classic_wave(uchar4* pixels, Extent size, float time, cudaStream_t stream) {
    wave<<<dim3((size.width + 15) / 16, (size.height + 15) / 16), dim3(16, 16), 0, stream>>>(pixels, size.width,
                                                                                             size.height, time);
    check_cuda(cudaGetLastError(), "launching the classic wave");
}

}  // namespace easel::benchmarks
