#include <glad/gl.h>

#include <optional>
#include <vector>

#include "cu/context.h"
#include "cu/device.h"
#include "cu/display.h"
#include "interop/registration.h"
#include "present/route.h"

namespace easel::present {
namespace {

using interop::Access;
using interop::Registration;

void copy_runs(VertexRuns runs, std::byte* out, cudaMemcpyKind kind, cudaStream_t stream) {
    for (const gl::VertexRun& run : runs)
        check_cuda(cudaMemcpyAsync(out + run.offset, run.data, run.size_bytes, kind, stream), "copying vertices");
}

/// The pixels and the vertices, mapped in one call, since each call makes the GPU switch contexts.
class Shared {
public:
    Shared(Registration pixels, const gl::Buffer* vertices) : pixels_(std::move(pixels)) {
        if (vertices != nullptr) vertices_ = Registration::of_buffer(vertices->name(), Access::overwrite);
    }

    Shared(const Shared&) = delete;
    Shared& operator=(const Shared&) = delete;
    ~Shared() { unmap(); }

    /// Copies the vertices, and calls `convert` with the mapped pixels. GL would wait for whatever the stream waits
    /// for, so on a busy device they stay mapped until `has_arrived`.
    template <class Convert>
    void fill(const Picture& picture, VertexRuns runs, Convert convert) {
        map(picture.stream);
        try {
            convert(pixels_);
            if (vertices_) copy_runs(runs, vertices_->memory().data(), cudaMemcpyDeviceToDevice, picture.stream);
            if (!picture.device_is_busy) return unmap();
            if (!filled_)
                check_cuda(cudaEventCreateWithFlags(filled_.out(), cudaEventDisableTiming), "cudaEventCreate");
            check_cuda(cudaEventRecord(filled_.get(), picture.stream), "cudaEventRecord");
        } catch (...) {
            unmap();
            throw;
        }
    }

    void map(cudaStream_t stream) {
        if (mapped_on_ == stream) return;
        unmap();
        Registration::map(group(), stream);
        mapped_on_ = stream;
    }

    bool has_arrived() {
        if (mapped_on_ != nullptr && cudaEventQuery(filled_.get()) != cudaErrorNotReady) unmap();
        return mapped_on_ == nullptr;
    }

private:
    std::span<Registration* const> group() {
        both_ = {&pixels_, vertices_ ? &*vertices_ : nullptr};
        return {both_.data(), vertices_ ? 2U : 1U};
    }

    void unmap() {
        if (mapped_on_ != nullptr) Registration::unmap(group(), std::exchange(mapped_on_, nullptr));
    }

    Registration pixels_;
    std::optional<Registration> vertices_;
    std::array<Registration*, 2> both_{};
    cudaStream_t mapped_on_ = nullptr;
    detail::Handle<cudaEvent_t, cudaEventDestroy> filled_;
};

template <class Base>
class OnDevice : public Base {
public:
    using Base::Base;
    [[nodiscard]] bool is_alive() const final { return witness_.is_alive(); }

private:
    DeviceMemory witnessed_{1};
    cu::ContextWitness witness_{witnessed_.data()};
};

class SurfaceRoute final : public OnDevice<Route> {
public:
    explicit SurfaceRoute(Destination destination)
        : shared_(Registration::of_texture(destination.texture.name(), GL_TEXTURE_2D, Access::overwrite),
                  destination.vertices) {}

    void accept(const Picture& picture, VertexRuns runs) override {
        shared_.fill(picture, runs, [&](const Registration& mapped) {
            if (cudaArray_t array = mapped.array(); array != array_) {
                surface_ = detail::ArrayRef{array, {}}.make_surface();
                array_ = array;
            }
            cu::convert_to_surface(picture, surface_.get());
        });
    }

    bool has_arrived() override { return shared_.has_arrived(); }
    void claim(cudaStream_t stream) override { shared_.map(stream); }
    void finish() override {}

private:
    Shared shared_;
    cudaArray_t array_ = nullptr;
    detail::SurfaceObject surface_;
};

class PixelBufferRoute final : public OnDevice<Route> {
public:
    explicit PixelBufferRoute(Destination destination)
        : texture_(destination.texture),
          pixels_(texture_.extent().count() * 4),
          shared_(Registration::of_buffer(pixels_.name(), Access::overwrite), destination.vertices) {}

    void accept(const Picture& picture, VertexRuns runs) override {
        shared_.fill(picture, runs,
                     [&](const Registration& mapped) { cu::convert_to_memory(picture, mapped.memory().data()); });
    }

    bool has_arrived() override { return shared_.has_arrived(); }
    void claim(cudaStream_t stream) override { shared_.map(stream); }
    void finish() override { texture_.unpack(pixels_); }

private:
    gl::Texture& texture_;
    gl::Buffer pixels_;
    Shared shared_;
};

class DownloadRoute final : public OnDevice<CopyRoute> {
public:
    explicit DownloadRoute(Destination destination) : OnDevice(destination), converted_(pixel_bytes()) {
        // Pinning makes the download several times faster, but not every GL driver's memory can be pinned.
        for (const std::span<std::byte> staging : all_staging()) {
            if (cudaHostRegister(staging.data(), staging.size(), cudaHostRegisterDefault) == cudaSuccess)
                *pinned_.emplace_back().out() = staging.data();
        }
        cudaGetLastError();
    }

    void accept(const Picture& picture, VertexRuns runs) override {
        const std::span<std::byte> staging = writable_staging();
        cu::convert_to_memory(picture, converted_.data());
        check_cuda(
            cudaMemcpyAsync(staging.data(), converted_.data(), pixel_bytes(), cudaMemcpyDeviceToHost, picture.stream),
            "cudaMemcpyAsync");
        copy_runs(runs, staging.data() + pixel_bytes(), cudaMemcpyDeviceToHost, picture.stream);
        check_cuda(cudaStreamSynchronize(picture.stream), "cudaStreamSynchronize");
    }

private:
    DeviceMemory converted_;
    std::vector<detail::Handle<void*, cudaHostUnregister>> pinned_;
};

}  // namespace

std::unique_ptr<Route> make_cuda_route(Path path, Destination destination) {
    if (path == Path::surface) return std::make_unique<SurfaceRoute>(destination);
    if (path == Path::pbo) return std::make_unique<PixelBufferRoute>(destination);
    return std::make_unique<DownloadRoute>(destination);
}

std::string why_cannot_share_with(int cuda_device) {
    cu::use_device(cuda_device);
    return interop::why_cannot_share();
}

}  // namespace easel::present
