#pragma once

// Enough of the CUDA runtime for the host code beside a kernel to compile. With no `call`, it never runs; a call that
// is made all the same, by a static initializer, fails.

#include "host/handles.h"

enum cudaError {
    cudaSuccess,
    cudaErrorInvalidValue,
    cudaErrorMemoryAllocation,
    cudaErrorNoDevice = 100,
    cudaErrorNotReady = 600,
    cudaErrorUnknown = 999
};
using cudaError_t = cudaError;

struct cudaDeviceProp {
    char name[256];
    size_t totalGlobalMem, sharedMemPerBlock, totalConstMem;
    int major, minor, multiProcessorCount, maxThreadsPerBlock, maxThreadsPerMultiProcessor, maxThreadsDim[3],
        maxGridSize[3], regsPerBlock, warpSize, clockRate, memoryClockRate, memoryBusWidth, deviceOverlap,
        canMapHostMemory;
};

#define EASEL_HOST_CALL(name)          \
    template <class... Arguments>      \
    cudaError_t name(Arguments&&...) { \
        return cudaErrorNoDevice;      \
    }
EASEL_HOST_CALL(cudaMalloc)
EASEL_HOST_CALL(cudaMallocManaged)
EASEL_HOST_CALL(cudaMallocPitch)
EASEL_HOST_CALL(cudaMallocHost)
EASEL_HOST_CALL(cudaHostAlloc)
EASEL_HOST_CALL(cudaFree)
EASEL_HOST_CALL(cudaFreeHost)
EASEL_HOST_CALL(cudaMemcpy)
EASEL_HOST_CALL(cudaMemcpyAsync)
EASEL_HOST_CALL(cudaMemcpy2D)
EASEL_HOST_CALL(cudaMemcpyToSymbol)
EASEL_HOST_CALL(cudaMemcpyFromSymbol)
EASEL_HOST_CALL(cudaMemset)
EASEL_HOST_CALL(cudaMemsetAsync)
EASEL_HOST_CALL(cudaMemGetInfo)
EASEL_HOST_CALL(cudaDeviceSynchronize)
EASEL_HOST_CALL(cudaThreadSynchronize)
EASEL_HOST_CALL(cudaDeviceReset)
EASEL_HOST_CALL(cudaThreadExit)
EASEL_HOST_CALL(cudaGetLastError)
EASEL_HOST_CALL(cudaPeekAtLastError)
EASEL_HOST_CALL(cudaGetDevice)
EASEL_HOST_CALL(cudaSetDevice)
EASEL_HOST_CALL(cudaGetDeviceCount)
EASEL_HOST_CALL(cudaGetDeviceProperties)
EASEL_HOST_CALL(cudaEventCreate)
EASEL_HOST_CALL(cudaEventRecord)
EASEL_HOST_CALL(cudaEventSynchronize)
EASEL_HOST_CALL(cudaEventElapsedTime)
EASEL_HOST_CALL(cudaEventDestroy)
EASEL_HOST_CALL(cudaStreamCreate)
EASEL_HOST_CALL(cudaStreamSynchronize)
EASEL_HOST_CALL(cudaStreamDestroy)
EASEL_HOST_CALL(cudaGraphicsMapResources)
EASEL_HOST_CALL(cudaGraphicsUnmapResources)
EASEL_HOST_CALL(cudaGraphicsResourceGetMappedPointer)
#undef EASEL_HOST_CALL

inline const char* cudaGetErrorName(cudaError_t) { return "cudaErrorNoDevice"; }
inline const char* cudaGetErrorString(cudaError_t) { return "host code runs only in a plugin that has a call"; }
