#include "floors.h"

#include "cu/device.h"
#include "easel/device_buffer.h"
#include "fields.h"
#include "launches.h"
#include "subject.h"

namespace easel::bench {

Figure measure_memset_us(Extent size) {
    const Stream stream;
    const DeviceMemory pixels(size.count() * 4);
    const auto frame = [&] {
        check_cuda(cudaMemsetAsync(pixels.data(), 0x55, pixels.size_bytes(), stream), "cudaMemsetAsync");
    };
    return measure_us(frame, [&] { stream.wait(); });
}

Figure measure_download_us(Extent size) {
    const Stream stream;
    const DeviceMemory pixels(size.count() * 4);
    detail::Handle<void*, cudaFreeHost> pinned;
    check_cuda(cudaHostAlloc(pinned.out(), pixels.size_bytes(), cudaHostAllocDefault), "cudaHostAlloc");
    const auto frame = [&] {
        check_cuda(cudaMemcpyAsync(pinned.get(), pixels.data(), pixels.size_bytes(), cudaMemcpyDeviceToHost, stream),
                   "cudaMemcpyAsync");
    };
    return measure_us(frame, [&] { stream.wait(); });
}

Measured measure_jacobi_loop_us() {
    const Stream stream;
    const Layout layout{{jacobi_side, jacobi_side}, 2, {Scalar::f32, 1}};
    DeviceBuffer<float> field(layout.extent.count());
    DeviceBuffer<float> spare(layout.extent.count());
    int frames = 0;
    const auto frame = [&] {
        const auto time = static_cast<float>(frames++ * frame_seconds);
        launch_jacobi_sweeps(field.data(), spare.data(), jacobi_side, jacobi_sweeps, time, stream);
        stream.wait();
    };
    const Figure figure = measure_us(frame, [] {});
    const HostArray before = download_rows({field.data(), layout, {}, stream}, 1);
    frame();
    const HostArray after = download_rows({field.data(), layout, {}, stream}, 1);
    return {figure, check_jacobi(before, after, (frames - 1) * frame_seconds)};
}

Figure measure_launcher_us(Extent size) {
    DeviceBuffer<float3> pixels(size.count());
    const auto frame = [&] {
        launch_ramp(pixels.data(), size);
        check_cuda(cudaStreamSynchronize(nullptr), "cudaStreamSynchronize");
    };
    return measure_us(frame, [] {});
}

void make_cuda_context(int device) { check_cuda(cudaSetDevice(device), "cudaSetDevice"); }

int multiprocessor_count() { return cu::attribute(cudaDevAttrMultiProcessorCount); }

HostArray download_rows(const Picture& picture, int step) {
    const auto [width, height, depth] = picture.layout.extent;
    const int count = (height + step - 1) / step;
    HostArray rows({{width, count}, 2, picture.layout.format});
    const std::size_t row_bytes = picture.layout.pitch_bytes();
    for (int i = 0; i < count; ++i) {
        check_cuda(cudaMemcpyAsync(&rows.bytes()[i * row_bytes],
                                   static_cast<const std::byte*>(picture.data) + row_bytes * i * step, row_bytes,
                                   cudaMemcpyDeviceToHost, picture.stream),
                   "cudaMemcpyAsync");
    }
    check_cuda(cudaStreamSynchronize(picture.stream), "cudaStreamSynchronize");
    return rows;
}

double device_bytes_in_use() {
    std::size_t free_bytes = 0;
    std::size_t total_bytes = 0;
    check_cuda(cudaMemGetInfo(&free_bytes, &total_bytes), "cudaMemGetInfo");
    return static_cast<double>(total_bytes - free_bytes);
}

}  // namespace easel::bench
