#include "source/side_streams.h"

#include "core/fail.h"

#if EASEL_HAS_CUDA
#include "cu/context.h"
#include "cu/display.h"
#endif

namespace easel::source {

void fail_after_device_reset() {
    fail("the CUDA context has been reset, and the pictures with it; destroy the viewer before cudaDeviceReset");
}

#if EASEL_HAS_CUDA

struct SideStreams::OnDevice {
    OnDevice() {
        int highest = 0;
        check_cuda(cudaDeviceGetStreamPriorityRange(nullptr, &highest), "cudaDeviceGetStreamPriorityRange");
        check_cuda(cudaStreamCreateWithPriority(stream.out(), cudaStreamNonBlocking, highest), "cudaStreamCreate");
        check_cuda(cudaEventCreateWithFlags(event.out(), cudaEventDisableTiming), "cudaEventCreate");
    }

    detail::Handle<cudaStream_t, cudaStreamDestroy> stream;
    detail::Handle<cudaEvent_t, cudaEventDestroy> event;
    DeviceMemory range{sizeof(ValueRange)};
    cu::ContextWitness witness{range.data()};
    DeviceMemory memory;
    DeviceMemory samples;
};

SideStreams::~SideStreams() {
    for (auto& [ordinal, device] : devices_) {
        if (device && !device->witness.is_alive()) std::ignore = device.release();
    }
}

SideStreams::OnDevice& SideStreams::on(int cuda_device) {
    std::unique_ptr<OnDevice>& device = devices_[cuda_device];
    if (device && !device->witness.is_alive()) fail_after_device_reset();
    cu::attach_own_thread(cuda_device);
    if (!device) device = std::make_unique<OnDevice>();
    return *device;
}

void SideStreams::order(int cuda_device, CUstream_st* earlier, CUstream_st* later) {
    cudaEvent_t event = on(cuda_device).event.get();
    check_cuda(cudaEventRecord(event, earlier), "cudaEventRecord");
    check_cuda(cudaStreamWaitEvent(later, event), "cudaStreamWaitEvent");
}

void require_alive(const Picture& picture) {
    if (picture.stream != nullptr && cu::allocation_at(picture.data).kind != cu::Allocation::Kind::device)
        fail_after_device_reset();
}

#else

struct SideStreams::OnDevice {};
SideStreams::~SideStreams() = default;
void require_alive(const Picture& /*picture*/) {}

#endif

SideStreams::SideStreams() = default;

CUstream_st* SideStreams::stream([[maybe_unused]] std::optional<int> cuda_device) {
#if EASEL_HAS_CUDA
    if (cuda_device) return on(*cuda_device).stream.get();
#endif
    return nullptr;
}

void* SideStreams::memory([[maybe_unused]] std::optional<int> cuda_device, std::size_t size_bytes) {
#if EASEL_HAS_CUDA
    if (cuda_device) {
        OnDevice& device = on(*cuda_device);
        if (device.memory.size_bytes() >= size_bytes) return device.memory.data();
        device.memory = DeviceMemory(size_bytes);
        check_cuda(cudaMemsetAsync(device.memory.data(), 0, size_bytes, device.stream.get()), "cudaMemsetAsync");
        return device.memory.data();
    }
#endif
    if (host_.size() < size_bytes) host_.assign(size_bytes, {});
    return host_.data();
}

ValueRange SideStreams::finite_range(const Picture& picture) {
#if EASEL_HAS_CUDA
    if (picture.stream != nullptr) return cu::finite_range(picture, on(picture.device).range);
#endif
    return easel::finite_range(picture.data, picture.layout, picture.display);
}

std::vector<double> SideStreams::sample(const Picture& picture, const Lattice& lattice) {
#if EASEL_HAS_CUDA
    if (picture.stream != nullptr) {
        std::vector<double> values(lattice.count());
        const std::size_t size_bytes = values.size() * sizeof(double);
        DeviceMemory& samples = on(picture.device).samples;
        if (samples.size_bytes() < size_bytes) samples = DeviceMemory(size_bytes);
        cu::sample_to_memory(picture, lattice, static_cast<double*>(samples.data()));
        // A copy to pageable memory would hold up other threads' calls for as long as it waited.
        check_cuda(cudaStreamSynchronize(picture.stream), "cudaStreamSynchronize");
        check_cuda(cudaMemcpyAsync(values.data(), samples.data(), size_bytes, cudaMemcpyDeviceToHost, picture.stream),
                   "cudaMemcpyAsync");
        check_cuda(cudaStreamSynchronize(picture.stream), "cudaStreamSynchronize");
        return values;
    }
#endif
    return sample_picture(picture.data, picture.layout, lattice);
}

}  // namespace easel::source
