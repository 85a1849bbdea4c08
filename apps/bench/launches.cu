#include <map>
#include <utility>

#include "cu/device.h"
#include "launches.h"

namespace easel::bench {
namespace {

// The very files that the framework's side runs.
#include "../../assets/bench/grid_stride.cu"
#include "../../assets/bench/jacobi.cu"
#include "../../assets/bench/launcher.cu"
#include "../../assets/bench/ordinary.cu"

__global__ void classic_wave(uchar4* pixels, int width, int height, float time) {
    const int x = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    const int y = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
    if (x >= width || y >= height) return;
    const float phase = static_cast<float>(y) * (4 * 3.14159265f / static_cast<float>(width)) + time;
    const auto grey = static_cast<unsigned char>(lrintf(255 * fabsf(sinf(phase))));
    pixels[y * width + x] = make_uchar4(grey, grey, grey, 255);
}

__global__ void field_step(float* field, int width, int height, int rounds, int step) {
    const int x = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    const int y = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
    if (x >= width || y >= height) return;
    float work = static_cast<float>(x);
    for (int round = 0; round < rounds; ++round) work = fmaf(work, 0.999f, 0.001f);
    const float waves =
        sinf(0.03f * static_cast<float>(x) + 0.002f * static_cast<float>(step)) * sinf(0.02f * static_cast<float>(y));
    // It never is negative, but the compiler does not know.
    field[y * width + x] =
        work < 0 ? work : (step < 0 ? static_cast<float>(y) / static_cast<float>(height - 1) : waves);
}

__global__ void occupy(long long cycles) {
    for (const long long start = clock64(); clock64() - start < cycles;) continue;
}

}  // namespace

void launch_field_step(float* field, Extent size, int rounds, int step, cudaStream_t stream) {
    const dim3 grid((size.width + 31) / 32, (size.height + 7) / 8);
    field_step<<<grid, dim3(32, 8), 0, stream>>>(field, size.width, size.height, rounds, step);
    check_cuda(cudaGetLastError(), "launching the field's step");
}

void launch_full_occupation(double time_ms, cudaStream_t stream) {
    constexpr int threads = 256;
    const int blocks =
        cu::attribute(cudaDevAttrMultiProcessorCount) * cu::attribute(cudaDevAttrMaxThreadsPerMultiProcessor) / threads;
    occupy<<<blocks, threads, 0, stream>>>(static_cast<long long>(time_ms * cu::attribute(cudaDevAttrClockRate)));
    check_cuda(cudaGetLastError(), "launching the long kernel");
}

void launch_scatter(float* cells, Extent size, cudaStream_t stream) {
    scatter<<<dim3((size.width + 15) / 16, (size.height + 15) / 16), dim3(16, 16), 0, stream>>>(cells, size.width,
                                                                                                size.height);
    check_cuda(cudaGetLastError(), "launching the scatter");
}

void launch_ordinary(std::string_view name, float* out, const float* cells, Extent size, int number, float time,
                     cudaStream_t stream) {
    static const std::map<std::string_view, decltype(&stride)> kernels{
        {"stride", stride}, {"blur", blur}, {"gauss", gauss}, {"life", life}, {"octaves", octaves}, {"julia", julia}};
    const dim3 grid((size.width + 15) / 16, (size.height + 15) / 16);
    kernels.at(name)<<<grid, dim3(16, 16), 0, stream>>>(out, cells, size.width, size.height, number, time);
    check_cuda(cudaGetLastError(), "launching an ordinary kernel");
}

void launch_ramp(float3* out, Extent size) { draw_ramp(out, size.width, size.height, 0); }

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
