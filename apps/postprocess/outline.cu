#include <easel/stream.h>

#include "outline.h"

namespace {

__global__ void outline_pixels(easel::Sampler<uchar4, 2> scene, easel::Surface<uchar4, 2> result) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    const auto sum = [&](int dx, int dy) {
        const uchar4 color = scene(x + dx + 0.5f, y + dy + 0.5f);
        return color.x + color.y + color.z;
    };
    // Sobel's estimate of the gradient.
    const int across = sum(1, -1) + 2 * sum(1, 0) + sum(1, 1) - sum(-1, -1) - 2 * sum(-1, 0) - sum(-1, 1);
    const int up = sum(-1, 1) + 2 * sum(0, 1) + sum(1, 1) - sum(-1, -1) - 2 * sum(0, -1) - sum(1, -1);
    const int step = abs(across) + abs(up) > 200 ? 0 : 85;
    const uchar4 color = scene(x + 0.5f, y + 0.5f);
    result.write(make_uchar4(color.x / 64 * step, color.y / 64 * step, color.z / 64 * step, 255), x, y);
}

}  // namespace

void outline(easel::Sampler<uchar4, 2> scene, easel::Surface<uchar4, 2> result, cudaStream_t stream) {
    const easel::Extent size = result.extent();
    outline_pixels<<<dim3((size.width + 15) / 16, (size.height + 15) / 16), dim3(16, 16), 0, stream>>>(scene, result);
    easel::check_cuda(cudaGetLastError(), "outline");
}
