#include <glad/gl.h>

#include "cu/device.h"
#include "cu/display.h"
#include "interop/registration.h"
#include "present/route.h"

namespace easel::present {
namespace {

using interop::Access;
using interop::Mapping;
using interop::Registration;

class SurfaceRoute final : public Route {
public:
    explicit SurfaceRoute(const gl::Texture& texture)
        : registration_(Registration::of_texture(texture.name(), GL_TEXTURE_2D, Access::overwrite)) {}

    void accept(const Picture& picture) override {
        const Mapping mapping(registration_, picture.stream);
        if (cudaArray_t array = mapping.array(); array != array_) {
            surface_ = detail::ArrayRef{array, {}}.make_surface();
            array_ = array;
        }
        cu::convert_to_surface(picture, surface_.get());
    }

    void finish() override {}

private:
    Registration registration_;
    cudaArray_t array_ = nullptr;
    detail::SurfaceObject surface_;
};

class PixelBufferRoute final : public Route {
public:
    explicit PixelBufferRoute(gl::Texture& texture)
        : texture_(texture),
          pixels_(texture.extent().count() * 4),
          registration_(Registration::of_buffer(pixels_.name(), Access::overwrite)) {}

    void accept(const Picture& picture) override {
        const Mapping mapping(registration_, picture.stream);
        cu::convert_to_memory(picture, mapping.memory().data());
    }

    void finish() override { texture_.unpack(pixels_); }

private:
    gl::Texture& texture_;
    gl::Buffer pixels_;
    Registration registration_;
};

class DownloadRoute final : public CopyRoute {
public:
    explicit DownloadRoute(gl::Texture& texture) : CopyRoute(texture), converted_(texture.extent().count() * 4) {
        // Pinning makes the download several times faster, but not every GL driver's memory can be pinned.
        const std::span<std::byte> staging = writable_staging();
        if (cudaHostRegister(staging.data(), staging.size(), cudaHostRegisterDefault) == cudaSuccess) {
            *pinned_.out() = staging.data();
        }
        cudaGetLastError();
    }

    void accept(const Picture& picture) override {
        const std::span<std::byte> staging = writable_staging();
        cu::convert_to_memory(picture, converted_.data());
        check_cuda(
            cudaMemcpyAsync(staging.data(), converted_.data(), staging.size(), cudaMemcpyDeviceToHost, picture.stream),
            "cudaMemcpyAsync");
        check_cuda(cudaStreamSynchronize(picture.stream), "cudaStreamSynchronize");
    }

private:
    DeviceMemory converted_;
    detail::Handle<void*, cudaHostUnregister> pinned_;
};

}  // namespace

std::unique_ptr<Route> make_cuda_route(Path path, gl::Texture& texture) {
    if (path == Path::surface) return std::make_unique<SurfaceRoute>(texture);
    if (path == Path::pbo) return std::make_unique<PixelBufferRoute>(texture);
    return std::make_unique<DownloadRoute>(texture);
}

std::string why_cannot_share_with(int cuda_device) {
    cu::use_device(cuda_device);
    return interop::why_cannot_share();
}

}  // namespace easel::present
