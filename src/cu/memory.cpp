#include <limits>

#include "core/fail.h"
#include "easel/detail/linear.h"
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

namespace detail {
namespace {

void copy(void* target, const void* source, std::size_t size_bytes, cudaStream_t stream) {
    if (size_bytes == 0) return;
    check_cuda(cudaMemcpyAsync(target, source, size_bytes, cudaMemcpyDefault, stream), "cudaMemcpyAsync");
}

void require_room(std::size_t found, std::size_t needed) {
    if (found < needed) fail("a buffer of {} elements cannot be copied to or from memory of {}", needed, found);
}

}  // namespace

std::size_t bytes_for(std::size_t count, std::size_t element_bytes) {
    const std::size_t most = std::numeric_limits<std::ptrdiff_t>::max() / element_bytes;
    if (count > most)
        fail("a buffer cannot have {} elements of {} bytes: no memory is that large", count, element_bytes);
    return count * element_bytes;
}

DeviceMemory zeroed_memory(std::size_t size_bytes) {
    if (size_bytes == 0) return {};
    DeviceMemory memory(size_bytes);
    Linear{memory.data(), size_bytes}.clear(cudaStreamPerThread);
    wait_for(cudaStreamPerThread);
    return memory;
}

void wait_for(cudaStream_t stream) { check_cuda(cudaStreamSynchronize(stream), "cudaStreamSynchronize"); }

void Linear::clear(cudaStream_t stream) const {
    if (count > 0) check_cuda(cudaMemsetAsync(data, 0, count * element_bytes, stream), "cudaMemsetAsync");
}

void Linear::upload(const void* source, std::size_t source_count, cudaStream_t stream) const {
    if (source_count != count) fail("a buffer of {} elements cannot be filled from {}", count, source_count);
    copy_from(source, count, stream);
    wait_for(stream);
}

void Linear::read_back(void* target, cudaStream_t stream) const {
    copy_to(target, count, stream);
    wait_for(stream);
}

void Linear::copy_from(const void* source, std::size_t source_count, cudaStream_t stream) const {
    require_room(source_count, count);
    copy(data, source, count * element_bytes, stream);
}

void Linear::copy_to(void* target, std::size_t target_count, cudaStream_t stream) const {
    require_room(target_count, count);
    copy(target, data, count * element_bytes, stream);
}

}  // namespace detail
}  // namespace easel
