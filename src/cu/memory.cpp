#include "core/fail.h"
#include "easel/device_memory.h"

namespace easel {

DeviceMemory::DeviceMemory(std::size_t size_bytes) : size_bytes_(size_bytes) {
    const cudaError_t status = cudaMalloc(data_.out(), size_bytes);
    if (status == cudaErrorMemoryAllocation) {
        cudaGetLastError();
        std::size_t free_bytes = 0;
        std::size_t total_bytes = 0;
        cudaMemGetInfo(&free_bytes, &total_bytes);
        throw CudaError(fmt::format("out of device memory: {} MiB were asked for, and {} of {} MiB are free",
                                    size_bytes >> 20U, free_bytes >> 20U, total_bytes >> 20U),
                        status);
    }
    check_cuda(status, "cudaMalloc");
}

}  // namespace easel
