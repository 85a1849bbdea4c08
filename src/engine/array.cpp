#include "engine/array.h"

#include <sys/mman.h>

#include <cerrno>

#include "core/fail.h"
#include "core/pipe.h"

#if EASEL_HAS_CUDA
#include "cu/device.h"
#endif

namespace easel::engine {
namespace {

/// The kernel refuses an address that would crash the program, such as that of device memory that has been freed.
bool is_readable(std::span<const std::byte> bytes) {
    const Descriptor scratch(memfd_create("readable", MFD_CLOEXEC));
    const auto refuses = [&](const std::byte& byte) {
        return pwrite(scratch.get(), &byte, 1, 0) < 0 && errno == EFAULT;
    };
    return !refuses(bytes.front()) && !refuses(bytes.back());
}

cu::Allocation allocation_of([[maybe_unused]] const void* address) {
#if EASEL_HAS_CUDA
    return cu::allocation_at(address);
#else
    return {};
#endif
}

}  // namespace

Array checked_array(const View& view, std::span<const BatchAxis> batch) {
    using Kind = cu::Allocation::Kind;
    Array array{.bytes = Strided::of(view, batch), .layout = view.layout, .owner = view.owner};
    for (const BatchAxis& axis : batch) array.layout.extent.depth *= axis.count;
    array.layout.dimensions = array.layout.extent.depth > 1 ? 3 : view.layout.dimensions;
    const cu::Allocation found = allocation_of(view.data);
    if (found.kind == Kind::device) array.cuda_device = found.device;
    array.is_pinned = found.kind == Kind::pinned;
    if (view.memory == MemoryKind::host && array.cuda_device)
        fail("the view is said to be of host memory, but {} is on CUDA device {}", view.data, found.device);
    if (view.memory == MemoryKind::device && !array.cuda_device)
        fail("the view is said to be of device memory, but {} is host memory, or has been freed", view.data);

    const std::span<const std::byte> reach = array.bytes.reach();
    // An allocation that was mapped piece by piece counts the addresses that it has only reserved.
    if (array.cuda_device && (reach.data() < found.bytes.data() || &reach.back() > &found.bytes.back() ||
                              allocation_of(&reach.back()).kind != Kind::device)) {
        fail(
            "{} spans {} bytes and leaves its allocation, which has {} from the pointer on; check the extent, the "
            "format and the pitch",
            shape_text(array.layout), reach.size(), found.bytes.data() + found.bytes.size() - array.bytes.data);
    }
    if (!array.cuda_device && !is_readable(reach)) {
        fail(
            "{} at {} reaches memory that cannot be read; check the extent, the format and the pitch, and that it has "
            "not been freed, as by cudaFree or cudaDeviceReset",
            shape_text(array.layout), view.data);
    }
    return array;
}

Array packed_array(const void* data, const Layout& layout, std::optional<int> cuda_device) {
    return {{static_cast<const std::byte*>(data), layout.size_bytes()}, layout, cuda_device};
}

HostArray read_back(const Array& array, [[maybe_unused]] CUstream_st* stream) {
    HostArray packed(array.layout);
    Strided from = array.bytes;
#if EASEL_HAS_CUDA
    std::vector<std::byte> spread;
    if (array.cuda_device) {
        const DeviceScope scope(array.cuda_device);
        const std::span<const std::byte> reach = from.reach();
        if (!from.is_packed()) spread.resize(reach.size());
        // A copy to pageable memory would hold up other threads' calls for as long as it waited.
        wait_for_stream(stream);
        check_cuda(cudaMemcpyAsync(from.is_packed() ? packed.bytes().data() : spread.data(), reach.data(), reach.size(),
                                   cudaMemcpyDefault, stream),
                   "cudaMemcpyAsync");
        wait_for_stream(stream);
        if (from.is_packed()) return packed;
        from.data = spread.data() + (from.data - reach.data());
    }
#endif
    from.gather(packed.bytes().data());
    return packed;
}

HostArray read_back(const Picture& picture) {
    return read_back(packed_array(picture.data, picture.layout, picture.cuda_device()), picture.stream);
}

#if EASEL_HAS_CUDA

int current_cuda_device() {
    int device = 0;
    return cu::why_unavailable().empty() && cudaGetDevice(&device) == cudaSuccess ? device : 0;
}

void wait_for_stream(CUstream_st* stream) { check_cuda(cudaStreamSynchronize(stream), "cudaStreamSynchronize"); }

DeviceScope::DeviceScope(std::optional<int> cuda_device) {
    if (cuda_device) check_cuda(cudaSetDevice(*cuda_device), "cudaSetDevice");
}

void attach_own_thread(std::optional<int> cuda_device) {
    if (cuda_device) cu::attach_own_thread(*cuda_device);
}

#else

int current_cuda_device() { return 0; }
void wait_for_stream(CUstream_st* /*stream*/) {}
DeviceScope::DeviceScope(std::optional<int> /*cuda_device*/) {}
void attach_own_thread(std::optional<int> /*cuda_device*/) {}

#endif

}  // namespace easel::engine
