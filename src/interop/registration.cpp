#include "interop/registration.h"

// GLAD comes first, in place of the system's GL header.
#include <glad/gl.h>

#include <cuda_gl_interop.h>

#include <array>

#include "core/fail.h"
#include "core/text.h"
#include "gl/context.h"

namespace easel::interop {
namespace {

unsigned register_flags(Access access) {
    switch (access) {
        case Access::read: return cudaGraphicsRegisterFlagsReadOnly;
        case Access::overwrite: return cudaGraphicsRegisterFlagsWriteDiscard;
        default: return cudaGraphicsRegisterFlagsNone;
    }
}

}  // namespace

std::string why_cannot_share() {
    int current = 0;
    check_cuda(cudaGetDevice(&current), "cudaGetDevice");
    std::array<int, 16> devices{};
    unsigned count = 0;
    const cudaError_t status = cudaGLGetDevices(&count, devices.data(), devices.size(), cudaGLDeviceListAll);
    cudaGetLastError();
    if (status == cudaSuccess && count > 0) {
        for (unsigned i = 0; i < count; ++i) {
            if (devices[i] == current) return "";
        }
        return fmt::format("OpenGL runs on CUDA device {0} and kernels on device {1}; choose device {0}", devices[0],
                           current);
    }
    const std::string renderer = gl::renderer_name();
    if (contains(renderer, "D3D12")) return "WSL2 cannot share memory between CUDA and OpenGL";
    return fmt::format(
        "OpenGL runs on {}, which CUDA cannot share with ({}); on a laptop with two GPUs, set "
        "__NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia",
        renderer, cudaGetErrorName(status));
}

Registration Registration::of_texture(unsigned name, unsigned target, Access access) {
    const unsigned surfaces = access == Access::read ? 0 : unsigned{cudaGraphicsRegisterFlagsSurfaceLoadStore};
    Registration registration;
    check_cuda(
        cudaGraphicsGLRegisterImage(registration.resource_.out(), name, target, register_flags(access) | surfaces),
        "cudaGraphicsGLRegisterImage");
    return registration;
}

Registration Registration::of_buffer(unsigned name, Access access) {
    Registration registration;
    check_cuda(cudaGraphicsGLRegisterBuffer(registration.resource_.out(), name, register_flags(access)),
               "cudaGraphicsGLRegisterBuffer");
    return registration;
}

Mapping::Mapping(Registration& registration, cudaStream_t stream) : registration_(registration), stream_(stream) {
    if (registration.thread_ != std::this_thread::get_id()) {
        fail("a shared resource must be mapped on the thread that made it, where its GL context is current");
    }
    if (registration.mapped_) fail("a shared resource is mapped already; end the first mapping before the second");
    cudaGraphicsResource_t resource = registration.resource_.get();
    check_cuda(cudaGraphicsMapResources(1, &resource, stream), "cudaGraphicsMapResources");
    registration.mapped_ = true;
}

// A failure here is a kernel's, and the next checked call reports it.
Mapping::~Mapping() {
    cudaGraphicsResource_t resource = registration_.resource_.get();
    cudaGraphicsUnmapResources(1, &resource, stream_);
    registration_.mapped_ = false;
}

cudaArray_t Mapping::array() const {
    cudaArray_t array = nullptr;
    check_cuda(cudaGraphicsSubResourceGetMappedArray(&array, registration_.resource_.get(), 0, 0),
               "cudaGraphicsSubResourceGetMappedArray");
    return array;
}

std::span<std::byte> Mapping::memory() const {
    void* data = nullptr;
    std::size_t size = 0;
    check_cuda(cudaGraphicsResourceGetMappedPointer(&data, &size, registration_.resource_.get()),
               "cudaGraphicsResourceGetMappedPointer");
    return {static_cast<std::byte*>(data), size};
}

}  // namespace easel::interop
