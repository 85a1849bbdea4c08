"""The CUDA runtime as host code sees it. Each test has the same answer on a GPU and on the CPU back end."""

import numpy as np
import pytest
from driver import cached

needs_toolkit = pytest.mark.skipif(cached("EASEL_HAS_CUDA") == "OFF", reason="this build has no CUDA Toolkit")


def results(easel, code, count, flags=""):
    return easel.render(easel.write("a.cu", code), f"--call run --size {count}x1 {flags}")[0].tolist()


def test_launches_are_found_in_macros_templates_and_expressions(easel):
    code = """
    namespace ns { template <class T, int N> __global__ void put(T* out, T value = 5) { value += threadIdx.x; out[threadIdx.x] = value * N; } }
    __global__ void add(int* out, const int* from, int2 by) { *out += by.y + (from != nullptr); }
    __global__ void turn(int* out) {
        extern __shared__ int row[];
        if (threadIdx.x == 0) return;
        row[threadIdx.x] = threadIdx.x;
        __syncthreads();
        if (threadIdx.x == 1) *out = row[63];
    }
    __global__ void count(int* out) { atomicAdd(out, threadIdx.x + 10 * threadIdx.y + 100 * threadIdx.z + 1000 * blockIdx.z); }
    #define LAUNCH(kernel, ...) kernel << <1, 1>> > (__VA_ARGS__)
    template <class Kernel> void launch(Kernel kernel, int* out) { if (out) kernel<<<1, 1>>>(out, NULL, {0, 1}); else LAUNCH(add, out, 0, {}); }
    int nested(int* out) { add<<<1, 1>>>(out, out, {0, 0}); return 3; }
    void run(int* out) {
        ::ns::put<int, (4 > 1) + 1><<<1, 2>>>(out);
        launch(add, out + 2);
        void (*table[])(int*, const int*, int2) = {add};
        for (int i = 0; i < 2; ++i) table[0]<<<dim3(1), 1.0>>>(out + 3, 0, {0, nested(out + 4)});
        turn<<<1, 64, 64 * sizeof(int)>>>(out + 5);
        (*count)<<<dim3(1, 1, 2), dim3(2, 2, 2)>>>(out + 6);
    }"""
    assert results(easel, code, 7) == [10, 12, 1, 6, 2, 63, 8888]


def test_memory_symbols_streams_and_events(easel):
    code = """
    __device__ int table[4];
    __managed__ int total;
    __global__ void sum(const int* values, size_t pitch) { total = values[1] + values[pitch / 4] + table[2]; }
    void run(int* out) {
        int *managed, *pinned, *pitched, *address, found[7];
        size_t pitch;
        cudaStream_t stream;
        cudaEvent_t start, end;
        cudaDeviceProp properties;
        cudaStreamCreate(&stream), cudaEventCreate(&start), cudaEventCreate(&end);
        cudaMallocManaged(&managed, 16), cudaMallocHost(&pinned, 16), cudaMallocPitch(&pitched, &pitch, 8, 2);
        for (int i = 0; i < 4; ++i) managed[i] = 1 + i, pinned[i] = 10 * (1 + i);
        cudaEventRecord(start, stream);
        cudaMemcpy2DAsync(pitched, pitch, pinned, 8, 8, 2, cudaMemcpyHostToDevice, stream);
        cudaMemcpyToSymbolAsync(table, managed, 8, 4, cudaMemcpyDefault, stream);
        sum<<<1, 1, 0, stream>>>(pitched, pitch);
        cudaEventRecord(end, stream);
        cudaThreadSynchronize();
        float elapsed = -1;
        cudaEventElapsedTime(&elapsed, start, end);
        found[0] = total;
        found[1] = elapsed >= 0;
        cudaGetSymbolAddress((void**)&address, table);
        cudaMemset(address, 1, 1);
        cudaMemcpyFromSymbol(&found[2], table, 4);
        cudaGetDeviceProperties(&properties, 0);
        found[3] = properties.maxThreadsPerBlock + (properties.clockRate > 0);
        found[4] = cudaMemcpyToSymbol(table, pinned, 16, 4);
        found[5] = cudaMemcpyToSymbol("table", pinned, 4);
        cudaGetLastError();
        found[6] = cudaGetLastError();
        cudaMemcpy(out, found, sizeof found, cudaMemcpyHostToDevice);
    }"""
    assert results(easel, code, 7) == [52, 1, 1, 1025, 1, 13, 0]


def test_arrays_textures_and_surfaces(easel):
    code = """
    __global__ void store(cudaSurfaceObject_t surface) { surf3Dwrite<unsigned char>(255, surface, 1, 1, 1); }
    __global__ void sample(float* out, cudaTextureObject_t volume, cudaTextureObject_t line) {
        out[0] = 255 * tex3D<float>(volume, 0.5f, 0.25f, 0.25f);
        out[1] = 255 * tex3D<float>(volume, 1.25f, 1.25f, 0.25f);
        out[2] = 255 * tex3D<float>(volume, 0.75f, 0.75f, 0.75f);
        out[3] = tex1Dfetch<float2>(line, 1).y;
    }
    void run(float* out) {
        unsigned char voxels[] = {10, 30, 50, 70, 90, 110, 130, 150};
        const cudaChannelFormatDesc format = cudaCreateChannelDesc<unsigned char>();
        cudaMemcpy3DParms copy = {0};
        copy.extent = make_cudaExtent(2, 2, 2);
        cudaMalloc3DArray(&copy.dstArray, &format, copy.extent, cudaArraySurfaceLoadStore);
        copy.srcPtr = make_cudaPitchedPtr(voxels, 2, 2, 2);
        copy.kind = cudaMemcpyHostToDevice;
        cudaMemcpy3D(&copy);
        cudaResourceDesc resource{};
        resource.res.array.array = copy.dstArray;
        cudaTextureDesc sampling{}, plain{};
        sampling.normalizedCoords = true;
        sampling.filterMode = cudaFilterModeLinear;
        sampling.readMode = cudaReadModeNormalizedFloat;
        sampling.addressMode[1] = cudaAddressModeClamp;
        cudaTextureObject_t volume, line;
        cudaSurfaceObject_t surface;
        cudaCreateTextureObject(&volume, &resource, &sampling, nullptr);
        cudaCreateSurfaceObject(&surface, &resource);
        const float pairs[] = {1, 2, 3, 4};
        resource.resType = cudaResourceTypeLinear;
        resource.res.linear = {nullptr, cudaCreateChannelDesc<float2>(), sizeof pairs};
        cudaMalloc(&resource.res.linear.devPtr, sizeof pairs);
        cudaMemcpy(resource.res.linear.devPtr, pairs, sizeof pairs, cudaMemcpyHostToDevice);
        cudaCreateTextureObject(&line, &resource, &plain, nullptr);
        store<<<1, 1>>>(surface);
        sample<<<1, 1>>>(out, volume, line);
    }"""
    assert results(easel, code, 4) == pytest.approx([20, 50, 255, 4], abs=0.01)


@needs_toolkit
def test_curand_draws_the_numbers_of_its_published_test_vector(easel):
    code = """#include <curand_kernel.h>
    __global__ void draw(unsigned* out) {
        curandStatePhilox4_32_10_t state;
        curand_init(0, 0, threadIdx.x, &state);
        out[threadIdx.x] = curand(&state);
    }
    void run(unsigned* out) { draw<<<1, 4>>>(out); }"""
    # Philox 4x32-10 with a counter and a key of zero, from the Random123 library.
    assert results(easel, code, 4, "--format r32u") == [0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8]
    assert easel.render("a.cu", "--size 4x1 --format r32u")[0, 3] == 0x9B00DBD8


@pytest.mark.gpu
def test_the_toolkits_libraries_work_on_a_gpu(cuda):
    code = """
    #include <cublas_v2.h>
    #include <cufft.h>
    #include <curand.h>
    #include <cub/device/device_reduce.cuh>
    void run(float* out) {
        float* values;
        void* scratch;
        size_t bytes = 0;
        cudaMalloc(&values, 4096 * 4);
        curandGenerator_t generator;
        curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
        curandGenerateUniform(generator, values, 1024);
        cub::DeviceReduce::Sum(nullptr, bytes, values, out, 1024);
        cudaMalloc(&scratch, bytes);
        cub::DeviceReduce::Sum(scratch, bytes, values, out, 1024);
        cublasHandle_t blas;
        cublasCreate(&blas);
        cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE);
        cublasSasum(blas, 1024, values, 1, out + 1);
        cufftHandle plan;
        cufftPlan1d(&plan, 1024, CUFFT_R2C, 1);
        cufftExecR2C(plan, values, (cufftComplex*)(values + 2048));
        cudaMemcpy(out + 2, values + 2048, 4, cudaMemcpyDeviceToDevice);
    }"""
    assert "add -l cu" in cuda.refuses(cuda.write("a.cu", code), "--call run")
    sums = results(cuda, code, 3, "-l cufft -l cublas -l curand --independent --frames 3")
    assert 460 < sums[0] < 560 and np.allclose(sums, sums[0], rtol=1e-5)


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("#include <cufft.h>\nvoid run(int* out) { cufftHandle plan; }", "cufft.h"),
        ("void run(int* out) { cudaGraphLaunch(0, 0); }", "cudaGraphLaunch"),
    ],
)
def test_the_cpu_refuses_the_rest_by_name(cpu, code, name):
    message = cpu.refuses(cpu.write("a.cu", code), "--call run")
    assert name in message and "--backend cuda" in message


def test_the_cpu_finds_the_line_of_a_stray_access_to_the_codes_own_memory(cpu):
    code = """__global__ void k(int* own) {
        own[threadIdx.x] = 1;
    }
    void run(int* out) { int* own; cudaMalloc(&own, 12); k<<<1, 4>>>(own); }"""
    message = cpu.refuses(cpu.write("a.cu", code), "--call run --debug")
    assert 'a.cu:2: the call "run" was stopped by a write outside a buffer' in message
