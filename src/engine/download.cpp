#include "engine/download.h"

#include <cstring>

#include "core/fail.h"

#if EASEL_HAS_CUDA
#include "cu/context.h"
#include "cu/display.h"
#endif

namespace easel::engine {

#if EASEL_HAS_CUDA

/// The way from the device that is current when it is made.
class Download::Transfer {
public:
    Transfer() : device_(current_device()) {
        check_cuda(cudaEventCreateWithFlags(staged_.out(), cudaEventDisableTiming), "cudaEventCreate");
        // Those who wait for this sleep, and leave the cores to the encoders.
        check_cuda(cudaEventCreateWithFlags(arrived_.out(), cudaEventDisableTiming | cudaEventBlockingSync),
                   "cudaEventCreate");
    }
    Transfer(const Transfer&) = delete;
    Transfer& operator=(const Transfer&) = delete;
    ~Transfer() {
        if (under_way_) cudaEventSynchronize(arrived_.get());
    }

    [[nodiscard]] bool is_alive() const { return witness_.is_alive(); }
    [[nodiscard]] bool is_on_current_device() const { return device_ == current_device(); }

    void start(const Picture& picture, As as, std::size_t size_bytes) {
        wait();
        if (staging_.size_bytes() < size_bytes) {
            staging_ = {};
            check_cuda(cudaMallocHost(pinned_.out(), size_bytes), "allocating pinned host memory");
            staging_ = DeviceMemory(size_bytes);
        }
        if (as != As::stored) {
            cu::convert_to_memory(picture, staging_.data());
        } else {
            check_cuda(
                cudaMemcpyAsync(staging_.data(), picture.data, size_bytes, cudaMemcpyDeviceToDevice, picture.stream),
                "cudaMemcpyAsync");
        }
        if (auto* const rgba = static_cast<std::uint32_t*>(staging_.data()); as == As::video) {
            const Extent extent = picture.layout.extent;
            cu::convert_to_yuv(rgba, {extent}, reinterpret_cast<std::uint8_t*>(rgba + extent.count()), picture.stream);
        }
        check_cuda(cudaEventRecord(staged_.get(), picture.stream), "cudaEventRecord");
        check_cuda(cudaStreamWaitEvent(stream_, staged_.get()), "cudaStreamWaitEvent");
        check_cuda(cudaMemcpyAsync(pinned_.get(), staging_.data(), size_bytes, cudaMemcpyDeviceToHost, stream_),
                   "cudaMemcpyAsync");
        check_cuda(cudaEventRecord(arrived_.get(), stream_), "cudaEventRecord");
        under_way_ = true;
    }

    const void* wait() {
        if (!is_alive()) fail("the picture has gone with its CUDA context, which was reset");
        if (std::exchange(under_way_, false)) {
            // A thread that has chosen no device would otherwise open a context on device 0.
            cu::attach_own_thread(device_);
            check_cuda(cudaEventSynchronize(arrived_.get()), "downloading the picture");
        }
        return pinned_.get();
    }

private:
    static int current_device() {
        int device = 0;
        check_cuda(cudaGetDevice(&device), "cudaGetDevice");
        return device;
    }

    int device_;
    DeviceMemory witnessed_{1};
    cu::ContextWitness witness_{witnessed_.data()};
    Stream stream_;
    detail::Handle<cudaEvent_t, cudaEventDestroy> staged_;
    detail::Handle<cudaEvent_t, cudaEventDestroy> arrived_;
    DeviceMemory staging_;
    detail::Handle<void*, cudaFreeHost> pinned_;
    bool under_way_ = false;
};

#else

class Download::Transfer {
public:
    [[nodiscard]] static bool is_alive() { return true; }
};

#endif

Download::Download() = default;
Download::~Download() { abandon_dead_transfer(); }

void Download::abandon_dead_transfer() {
    if (transfer_ && !transfer_->is_alive()) std::ignore = transfer_.release();
}

void Download::start(const Picture& picture, As as) {
    abandon_dead_transfer();
    as_ = as;
    layout_ = as != As::stored ? Layout{picture.layout.extent, 2, rgba8} : picture.layout;
#if EASEL_HAS_CUDA
    if (picture.stream != nullptr) {
        if (!transfer_ || !transfer_->is_on_current_device()) transfer_ = std::make_unique<Transfer>();
        const std::size_t yuv_bytes = as == As::video ? YuvLayout{layout_.extent}.size_bytes() : 0;
        return transfer_->start(picture, as, layout_.size_bytes() + yuv_bytes);
    }
#endif
    transfer_.reset();
    if (host_.size() < layout_.size_bytes()) host_.resize(layout_.size_bytes());
    if (as != As::stored) {
        convert_for_display(picture.data, picture.layout, picture.display,
                            reinterpret_cast<std::uint32_t*>(host_.data()));
    } else {
        std::memcpy(host_.data(), picture.data, layout_.size_bytes());
    }
}

ArrayView Download::wait() {
#if EASEL_HAS_CUDA
    if (transfer_) return {transfer_->wait(), layout_};
#endif
    return {host_.data(), layout_};
}

const std::uint8_t* Download::wait_for_yuv() {
    if (!transfer_ || as_ != As::video) return nullptr;
    return reinterpret_cast<const std::uint8_t*>(wait().bytes.data()) + layout_.size_bytes();
}

void GeometryDownload::start(const Picture& picture) {
    geometry_ = picture.geometry;
    shapes_.assign(picture.geometry.shapes.begin(), picture.geometry.shapes.end());
    std::erase_if(shapes_, [](const Shape& shape) { return shape.count == 0; });
    if (downloads_.size() < 2 * shapes_.size()) downloads_.resize(2 * shapes_.size());
    for (std::size_t i = 0; i < shapes_.size(); ++i) {
        const Shape& shape = shapes_[i];
        const auto fetch = [&](Download& download, const void* data, Format format) {
            const Layout drawn{{static_cast<int>(shape.count), 1}, 1, format};
            download.start({.data = data, .layout = drawn, .stream = picture.stream, .device = picture.device},
                           Download::As::stored);
        };
        fetch(downloads_[2 * i], shape.positions, shape.layout.format);
        if (shape.colors != nullptr) fetch(downloads_[2 * i + 1], shape.colors, shape.color_format);
    }
}

Geometry GeometryDownload::wait() {
    for (std::size_t i = 0; i < shapes_.size(); ++i) {
        shapes_[i].positions = downloads_[2 * i].wait().bytes.data();
        if (shapes_[i].colors != nullptr) shapes_[i].colors = downloads_[2 * i + 1].wait().bytes.data();
    }
    geometry_.shapes = shapes_;
    return geometry_;
}

}  // namespace easel::engine
