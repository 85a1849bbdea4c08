#include "allocations.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <new>

#if EASEL_HAS_CUDA
#include "easel/stream.h"
#endif

namespace {

// Global, as the functions that they count are.
constinit std::atomic<std::int64_t> host_calls = 0;
constinit std::atomic<std::int64_t> device_calls = 0;

void* counted(void* memory) {
    if (memory == nullptr) throw std::bad_alloc();
    host_calls.fetch_add(1, std::memory_order_relaxed);
    return memory;
}

}  // namespace

// The array and nothrow forms call these.
void* operator new(std::size_t size) { return counted(std::malloc(std::max<std::size_t>(size, 1))); }
void* operator new(std::size_t size, std::align_val_t alignment) {
    void* memory = nullptr;
    const int status = posix_memalign(&memory, std::max(static_cast<std::size_t>(alignment), sizeof(void*)),
                                      std::max<std::size_t>(size, 1));
    return counted(status == 0 ? memory : nullptr);
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept { std::free(memory); }

#if EASEL_HAS_CUDA
// The linker's --wrap sends the program's calls here; CMakeLists.txt has the same list.
// NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses)
#define EASEL_COUNT(name, parameters, arguments)              \
    extern "C" cudaError_t __real_##name parameters;          \
    extern "C" cudaError_t __wrap_##name parameters {         \
        device_calls.fetch_add(1, std::memory_order_relaxed); \
        return __real_##name arguments;                       \
    }
EASEL_COUNT(cudaMalloc, (void** out, std::size_t size), (out, size))
EASEL_COUNT(cudaMallocHost, (void** out, std::size_t size), (out, size))
EASEL_COUNT(cudaMalloc3DArray,
            (cudaArray_t * out, const cudaChannelFormatDesc* format, cudaExtent extent, unsigned flags),
            (out, format, extent, flags))
EASEL_COUNT(cudaHostAlloc, (void** out, std::size_t size, unsigned flags), (out, size, flags))
EASEL_COUNT(cudaHostRegister, (void* memory, std::size_t size, unsigned flags), (memory, size, flags))
EASEL_COUNT(cudaGraphicsGLRegisterBuffer, (cudaGraphicsResource * *out, unsigned name, unsigned flags),
            (out, name, flags))
EASEL_COUNT(cudaGraphicsGLRegisterImage, (cudaGraphicsResource * *out, unsigned name, unsigned target, unsigned flags),
            (out, name, target, flags))
// NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)
#endif

namespace easel::bench {

Allocations Allocations::so_far() { return {host_calls, device_calls}; }

}  // namespace easel::bench
