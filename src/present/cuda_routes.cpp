#include <glad/gl.h>

#include <optional>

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

    /// Copies the vertices, and calls `convert` with the mapped pixels.
    template <class Convert>
    void fill(VertexRuns runs, cudaStream_t stream, Convert convert) {
        const std::array both{&pixels_, vertices_ ? &*vertices_ : nullptr};
        const std::span<Registration* const> group(both.data(), vertices_ ? 2 : 1);
        Registration::map(group, stream);
        try {
            convert(pixels_);
            if (vertices_) copy_runs(runs, vertices_->memory().data(), cudaMemcpyDeviceToDevice, stream);
        } catch (...) {
            Registration::unmap(group, stream);
            throw;
        }
        Registration::unmap(group, stream);
    }

private:
    Registration pixels_;
    std::optional<Registration> vertices_;
};

class SurfaceRoute final : public Route {
public:
    explicit SurfaceRoute(Destination destination)
        : shared_(Registration::of_texture(destination.texture.name(), GL_TEXTURE_2D, Access::overwrite),
                  destination.vertices) {}

    void accept(const Picture& picture, VertexRuns runs) override {
        shared_.fill(runs, picture.stream, [&](const Registration& mapped) {
            if (cudaArray_t array = mapped.array(); array != array_) {
                surface_ = detail::ArrayRef{array, {}}.make_surface();
                array_ = array;
            }
            cu::convert_to_surface(picture, surface_.get());
        });
    }

    void finish() override {}

private:
    Shared shared_;
    cudaArray_t array_ = nullptr;
    detail::SurfaceObject surface_;
};

class PixelBufferRoute final : public Route {
public:
    explicit PixelBufferRoute(Destination destination)
        : texture_(destination.texture),
          pixels_(texture_.extent().count() * 4),
          shared_(Registration::of_buffer(pixels_.name(), Access::overwrite), destination.vertices) {}

    void accept(const Picture& picture, VertexRuns runs) override {
        shared_.fill(runs, picture.stream,
                     [&](const Registration& mapped) { cu::convert_to_memory(picture, mapped.memory().data()); });
    }

    void finish() override { texture_.unpack(pixels_); }

private:
    gl::Texture& texture_;
    gl::Buffer pixels_;
    Shared shared_;
};

class DownloadRoute final : public CopyRoute {
public:
    explicit DownloadRoute(Destination destination) : CopyRoute(destination), converted_(pixel_bytes()) {
        // Pinning makes the download several times faster, but not every GL driver's memory can be pinned.
        const std::span<std::byte> staging = writable_staging();
        if (cudaHostRegister(staging.data(), staging.size(), cudaHostRegisterDefault) == cudaSuccess) {
            *pinned_.out() = staging.data();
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
    detail::Handle<void*, cudaHostUnregister> pinned_;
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
