#include "cu/context.h"

#include <cuda.h>

#include <array>
#include <optional>

#include "core/shared_library.h"
#include "easel/stream.h"

namespace easel::cu {
namespace {

struct ContextCalls {
    SharedLibrary library{"libcuda.so.1", RTLD_NOW | RTLD_NODELETE};
    decltype(cuPointerGetAttributes)* describe =
        library.get<decltype(cuPointerGetAttributes)>("cuPointerGetAttributes");
    decltype(cuCtxGetCurrent)* get_current = library.get<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent");
    decltype(cuCtxSetCurrent)* set_current = library.get<decltype(cuCtxSetCurrent)>("cuCtxSetCurrent");
};

/// Null without a driver. It is never destroyed, as a Viewer with static storage may need it at exit.
const ContextCalls* context_calls() {
    static const ContextCalls* const calls = []() -> const ContextCalls* {
        try {
            return new ContextCalls;
        } catch (const Error&) {
            return nullptr;
        }
    }();
    return calls;
}

}  // namespace

Allocation allocation_at(const void* address) {
    unsigned type = 0;
    unsigned is_managed = 0;
    int device = 0;
    const std::byte* start = nullptr;
    std::size_t size_bytes = 0;
    std::uint64_t id = 0;
    std::array names{CU_POINTER_ATTRIBUTE_MEMORY_TYPE,    CU_POINTER_ATTRIBUTE_IS_MANAGED,
                     CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
                     CU_POINTER_ATTRIBUTE_RANGE_SIZE,     CU_POINTER_ATTRIBUTE_BUFFER_ID};
    std::array<void*, names.size()> values{&type, &is_managed, &device, &start, &size_bytes, &id};
    const ContextCalls* calls = context_calls();
    if (calls == nullptr ||
        calls->describe(names.size(), names.data(), values.data(), reinterpret_cast<CUdeviceptr>(address)) !=
            CUDA_SUCCESS ||
        type == 0)
        return {};
    const bool is_on_device = type == CU_MEMORYTYPE_DEVICE || is_managed != 0;
    return {is_on_device ? Allocation::Kind::device : Allocation::Kind::pinned, device, {start, size_bytes}, id};
}

RestoredDevice::RestoredDevice() {
    const ContextCalls* calls = context_calls();
    if (calls != nullptr && calls->get_current(&context_) == CUDA_SUCCESS) cudaGetDevice(&device_);
}

RestoredDevice::~RestoredDevice() {
    const ContextCalls* calls = context_calls();
    CUcontext now = nullptr;
    if (calls == nullptr || calls->get_current(&now) != CUDA_SUCCESS || now == context_) return;
    calls->set_current(context_);
    // With no context, the runtime goes by the last device that was set.
    if (int device = 0; cudaGetDevice(&device) == cudaSuccess && device != device_) cudaSetDevice(device_);
}

void attach_own_thread(int device) {
    check_cuda(cudaSetDevice(device), "cudaSetDevice");
    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    check_cuda(cudaThreadExchangeStreamCaptureMode(&mode), "cudaThreadExchangeStreamCaptureMode");
}

}  // namespace easel::cu
