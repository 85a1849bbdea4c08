#include <helper_cuda.h>

#include <utility>

#include "kernel.h"

__constant__ uchar4 palette[256];
static float *current, *following;

__global__ void diffuse(const float* in, float* out, int w, int h, int2 source) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= w || y >= h) return;
    const float around = in[y * w + max(x - 1, 0)] + in[y * w + min(x + 1, w - 1)] + in[max(y - 1, 0) * w + x] +
                         in[min(y + 1, h - 1) * w + x];
    out[y * w + x] = hypotf(x - source.x, y - source.y) < 20 ? 1 : 0.2f * (in[y * w + x] + around);
}

__global__ void colour(uchar4* pixels, const float* heat, int count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) pixels[i] = palette[static_cast<int>(255 * heat[i])];
}

void initPlate(int w, int h) {
    checkCudaErrors(cudaMalloc(&current, w * h * sizeof(float)));
    checkCudaErrors(cudaMalloc(&following, w * h * sizeof(float)));
    checkCudaErrors(cudaMemset(current, 0, w * h * sizeof(float)));
    uchar4 colours[256];
    makePalette(colours);
    checkCudaErrors(cudaMemcpyToSymbol(palette, colours, sizeof colours));
}

void launchKernel(uchar4* pixels, int w, int h, int2 source, int steps) {
    for (int step = 0; step < steps; ++step) {
        diffuse<<<dim3((w + 15) / 16, (h + 15) / 16), dim3(16, 16)>>>(current, following, w, h, source);
        std::swap(current, following);
    }
    colour<<<(w * h + 255) / 256, 256>>>(pixels, current, w * h);
    checkCudaErrors(cudaThreadSynchronize());
}
