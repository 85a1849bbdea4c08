#pragma once

// The CUDA runtime for host code that runs on the CPU back end. All work is done before the call that asks for it
// returns, so streams and events have nothing to order. The .cpp files beside this one define the functions.

#include <type_traits>

#include "types.h"

// NVIDIA's helper_cuda.h looks for these.
#define __CUDA_RUNTIME_H__
#define __DRIVER_TYPES_H__
#define CUDA_VERSION 12000
#define CUDART_VERSION 12000
#ifndef __CUDACC__
#define __host__
#define __device__
#define __global__
#define __constant__
#define __forceinline__ inline
#define __align__(bytes) __attribute__((aligned(bytes)))
#endif

#define cudaThreadSynchronize cudaDeviceSynchronize

extern "C" {
cudaError_t cudaGetLastError();
cudaError_t cudaPeekAtLastError();
const char* cudaGetErrorName(cudaError_t error);
const char* cudaGetErrorString(cudaError_t error);
/// Returns the error, and keeps it as the last one.
cudaError_t easel_fail(cudaError_t error);

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device);
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaSetDeviceFlags(unsigned flags);
cudaError_t cudaDeviceReset();
cudaError_t cudaThreadExit();
void easel_allow_shared_bytes(int bytes);

cudaError_t cudaMalloc(void** memory, size_t size);
cudaError_t cudaMallocManaged(void** memory, size_t size, unsigned flags = cudaMemAttachGlobal);
cudaError_t cudaMallocAsync(void** memory, size_t size, cudaStream_t stream);
cudaError_t cudaMallocPitch(void** memory, size_t* pitch, size_t row_bytes, size_t rows);
cudaError_t cudaMalloc3D(cudaPitchedPtr* memory, cudaExtent extent);
cudaError_t cudaMallocHost(void** memory, size_t size);
cudaError_t cudaHostAlloc(void** memory, size_t size, unsigned flags);
cudaError_t cudaFree(void* memory);
cudaError_t cudaFreeAsync(void* memory, cudaStream_t stream);
cudaError_t cudaFreeHost(void* memory);
cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* all_bytes);
cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t row_bytes, size_t rows,
                         cudaMemcpyKind kind);
cudaError_t cudaMemset2D(void* memory, size_t pitch, int value, size_t row_bytes, size_t rows);

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width, size_t height = 0,
                            unsigned flags = 0);
cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format, cudaExtent extent,
                              unsigned flags = 0);
cudaError_t cudaFreeArray(cudaArray_t array);
cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array);
cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy);
cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x_bytes, size_t y, const void* from, size_t pitch,
                                size_t row_bytes, size_t rows, cudaMemcpyKind kind);
cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x_bytes, size_t y,
                                  size_t row_bytes, size_t rows, cudaMemcpyKind kind);
cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x_bytes, size_t y, const void* from, size_t size,
                              cudaMemcpyKind kind);
cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x_bytes, size_t y, size_t size,
                                cudaMemcpyKind kind);
cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling, const cudaResourceViewDesc* view);
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture);
cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface, const cudaResourceDesc* resource);
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface);

cudaError_t cudaEventCreate(cudaEvent_t* event);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream = nullptr);
cudaError_t cudaEventElapsedTime(float* elapsed_ms, cudaEvent_t start, cudaEvent_t end);
cudaError_t cudaEventDestroy(cudaEvent_t event);

// These are only declared, for the code that no call reaches.
cudaError_t cudaGraphicsMapResources(int count, cudaGraphicsResource_t* resources, cudaStream_t stream = nullptr);
cudaError_t cudaGraphicsUnmapResources(int count, cudaGraphicsResource_t* resources, cudaStream_t stream = nullptr);
cudaError_t cudaGraphicsResourceGetMappedPointer(void** memory, size_t* size, cudaGraphicsResource_t resource);
cudaError_t cudaGraphicsSubResourceGetMappedArray(cudaArray_t* array, cudaGraphicsResource_t resource, unsigned index,
                                                  unsigned level);
cudaError_t cudaGraphicsUnregisterResource(cudaGraphicsResource_t resource);
}

namespace easel_cpu {

template <class T, class Value>
cudaError_t give(T* out, Value value) {
    if (out == nullptr) return easel_fail(cudaErrorInvalidValue);
    *out = (T)value;
    return cudaSuccess;
}

/// A symbol is the variable itself: neither its address nor its name in a string.
template <class T>
char* symbol_bytes(T&& symbol) {
    constexpr bool is_text =
        std::is_same_v<std::decay_t<T>, const char*> && std::is_array_v<std::remove_reference_t<T>>;
    return std::is_lvalue_reference_v<T> && !is_text ? (char*)&symbol : nullptr;
}

}  // namespace easel_cpu

#define EASEL_DOES_NOTHING(name)       \
    template <class... Arguments>      \
    cudaError_t name(Arguments&&...) { \
        return cudaSuccess;            \
    }
EASEL_DOES_NOTHING(cudaDeviceSynchronize)
EASEL_DOES_NOTHING(cudaDeviceSetLimit)
EASEL_DOES_NOTHING(cudaThreadSetLimit)
EASEL_DOES_NOTHING(cudaDeviceSetCacheConfig)
EASEL_DOES_NOTHING(cudaStreamSynchronize)
EASEL_DOES_NOTHING(cudaStreamQuery)
EASEL_DOES_NOTHING(cudaStreamWaitEvent)
EASEL_DOES_NOTHING(cudaStreamDestroy)
EASEL_DOES_NOTHING(cudaEventSynchronize)
EASEL_DOES_NOTHING(cudaEventQuery)
EASEL_DOES_NOTHING(cudaHostRegister)
EASEL_DOES_NOTHING(cudaHostUnregister)
EASEL_DOES_NOTHING(cudaMemPrefetchAsync)
EASEL_DOES_NOTHING(cudaMemAdvise)
EASEL_DOES_NOTHING(cudaProfilerStart)
EASEL_DOES_NOTHING(cudaProfilerStop)
#undef EASEL_DOES_NOTHING

inline cudaError_t cudaGetDevice(int* device) { return easel_cpu::give(device, 0); }
inline cudaError_t cudaGetDeviceCount(int* count) { return easel_cpu::give(count, 1); }
inline cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* /*wanted*/) { return cudaGetDevice(device); }
inline cudaError_t cudaRuntimeGetVersion(int* version) { return easel_cpu::give(version, CUDART_VERSION); }
inline cudaError_t cudaDriverGetVersion(int* version) { return easel_cpu::give(version, CUDA_VERSION); }

inline cudaError_t cudaStreamCreate(cudaStream_t* stream) { return easel_cpu::give(stream, cudaStreamPerThread); }
inline cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
    return cudaStreamCreate(stream);
}
inline cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned /*flags*/, int /*priority*/) {
    return cudaStreamCreate(stream);
}
inline cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags) {
    return cudaEventCreateWithFlags(event, flags);
}
inline cudaError_t cudaLaunchHostFunc(cudaStream_t /*stream*/, void (*function)(void*), void* data) {
    function(data);
    return cudaSuccess;
}

template <class Kernel>
cudaError_t cudaFuncSetCacheConfig(Kernel /*kernel*/, cudaFuncCache /*preference*/) {
    return cudaSuccess;
}
template <class Kernel>
cudaError_t cudaFuncSetAttribute(Kernel /*kernel*/, cudaFuncAttribute attribute, int value) {
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) easel_allow_shared_bytes(value);
    return cudaSuccess;
}
template <class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int* blocks, int* threads, Kernel /*kernel*/,
                                               size_t /*shared_bytes*/ = 0, int most_threads = 0) {
    *threads = most_threads > 0 && most_threads < 256 ? most_threads : 256;
    return cudaDeviceGetAttribute(blocks, cudaDevAttrMultiProcessorCount, 0);
}
template <class Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel /*kernel*/, int /*threads*/,
                                                          size_t /*shared_bytes*/) {
    return easel_cpu::give(blocks, 1);
}

template <class T>
cudaError_t cudaMalloc(T** memory, size_t size) {
    return cudaMalloc((void**)memory, size);
}
template <class T>
cudaError_t cudaMallocManaged(T** memory, size_t size, unsigned flags = cudaMemAttachGlobal) {
    return cudaMallocManaged((void**)memory, size, flags);
}
template <class T>
cudaError_t cudaMallocAsync(T** memory, size_t size, cudaStream_t stream) {
    return cudaMallocAsync((void**)memory, size, stream);
}
template <class T>
cudaError_t cudaMallocPitch(T** memory, size_t* pitch, size_t row_bytes, size_t rows) {
    return cudaMallocPitch((void**)memory, pitch, row_bytes, rows);
}
template <class T>
cudaError_t cudaMallocHost(T** memory, size_t size, unsigned flags = 0) {
    return cudaHostAlloc((void**)memory, size, flags);
}
template <class T>
cudaError_t cudaHostAlloc(T** memory, size_t size, unsigned flags) {
    return cudaHostAlloc((void**)memory, size, flags);
}
template <class T>
cudaError_t cudaHostGetDevicePointer(T** on_device, void* memory, unsigned /*flags*/) {
    return easel_cpu::give(on_device, memory);
}

inline cudaError_t cudaMemcpy(void* to, const void* from, size_t size, cudaMemcpyKind kind) {
    return cudaMemcpy2D(to, size, from, size, size, 1, kind);
}
inline cudaError_t cudaMemset(void* memory, int value, size_t size) {
    return cudaMemset2D(memory, size, value, size, 1);
}
inline cudaError_t cudaMemset3D(cudaPitchedPtr memory, int value, cudaExtent extent) {
    cudaError_t status = cudaSuccess;
    for (size_t z = 0; z < extent.depth && status == cudaSuccess; ++z)
        status = cudaMemset2D(static_cast<char*>(memory.ptr) + z * memory.ysize * memory.pitch, memory.pitch, value,
                              extent.width, extent.height);
    return status;
}
inline cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t size, cudaMemcpyKind kind,
                                   cudaStream_t /*stream*/ = nullptr) {
    return cudaMemcpy(to, from, size, kind);
}
inline cudaError_t cudaMemsetAsync(void* memory, int value, size_t size, cudaStream_t /*stream*/ = nullptr) {
    return cudaMemset(memory, value, size);
}
inline cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t row_bytes,
                                     size_t rows, cudaMemcpyKind kind, cudaStream_t /*stream*/ = nullptr) {
    return cudaMemcpy2D(to, to_pitch, from, from_pitch, row_bytes, rows, kind);
}
inline cudaError_t cudaMemset2DAsync(void* memory, size_t pitch, int value, size_t row_bytes, size_t rows,
                                     cudaStream_t /*stream*/ = nullptr) {
    return cudaMemset2D(memory, pitch, value, row_bytes, rows);
}
inline cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t /*stream*/ = nullptr) {
    return cudaMemcpy3D(copy);
}
inline cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x_bytes, size_t y, const void* from, size_t pitch,
                                            size_t row_bytes, size_t rows, cudaMemcpyKind kind,
                                            cudaStream_t /*stream*/ = nullptr) {
    return cudaMemcpy2DToArray(to, x_bytes, y, from, pitch, row_bytes, rows, kind);
}

template <class T>
cudaError_t cudaMemcpyToSymbol(T&& symbol, const void* from, size_t size, size_t offset = 0,
                               cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
    char* bytes = easel_cpu::symbol_bytes(static_cast<T&&>(symbol));
    if (bytes == nullptr) return easel_fail(cudaErrorInvalidSymbol);
    return offset + size > sizeof(T) ? easel_fail(cudaErrorInvalidValue) : cudaMemcpy(bytes + offset, from, size, kind);
}
template <class T>
cudaError_t cudaMemcpyFromSymbol(void* to, T&& symbol, size_t size, size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
    const char* bytes = easel_cpu::symbol_bytes(static_cast<T&&>(symbol));
    if (bytes == nullptr) return easel_fail(cudaErrorInvalidSymbol);
    return offset + size > sizeof(T) ? easel_fail(cudaErrorInvalidValue) : cudaMemcpy(to, bytes + offset, size, kind);
}
template <class T>
cudaError_t cudaMemcpyToSymbolAsync(T&& symbol, const void* from, size_t size, size_t offset = 0,
                                    cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t /*stream*/ = nullptr) {
    return cudaMemcpyToSymbol(static_cast<T&&>(symbol), from, size, offset, kind);
}
template <class T>
cudaError_t cudaMemcpyFromSymbolAsync(void* to, T&& symbol, size_t size, size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t /*stream*/ = nullptr) {
    return cudaMemcpyFromSymbol(to, static_cast<T&&>(symbol), size, offset, kind);
}
template <class T>
cudaError_t cudaGetSymbolAddress(void** address, T& symbol) {
    return easel_cpu::give(address, &symbol);
}
template <class T>
cudaError_t cudaGetSymbolSize(size_t* size, T& /*symbol*/) {
    return easel_cpu::give(size, sizeof(T));
}

constexpr cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
    return {x, y, z, w, kind};
}
constexpr cudaChannelFormatDesc cudaCreateChannelDescHalf() { return {16, 0, 0, 0, cudaChannelFormatKindFloat}; }
constexpr cudaChannelFormatDesc cudaCreateChannelDescHalf2() { return {16, 16, 0, 0, cudaChannelFormatKindFloat}; }
constexpr cudaChannelFormatDesc cudaCreateChannelDescHalf4() { return {16, 16, 16, 16, cudaChannelFormatKindFloat}; }
template <class T>
constexpr cudaChannelFormatDesc cudaCreateChannelDesc() {
    if constexpr (std::is_arithmetic_v<T>) {
        const cudaChannelFormatKind whole =
            std::is_signed_v<T> ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned;
        return {8 * sizeof(T), 0, 0, 0, std::is_floating_point_v<T> ? cudaChannelFormatKindFloat : whole};
    } else {
        const cudaChannelFormatDesc one = cudaCreateChannelDesc<decltype(T::x)>();
        const size_t channels = sizeof(T) / sizeof(T::x);
        return {one.x, channels > 1 ? one.x : 0, channels > 2 ? one.x : 0, channels > 3 ? one.x : 0, one.f};
    }
}
