#include "interop/registration.h"

// GLAD comes first, in place of the system's GL header.
#include <glad/gl.h>

#include <cuda_gl_interop.h>

#include <array>

#include "core/fail.h"
#include "core/text.h"
#include "easel/detail/shared_core.h"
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

void Registration::map(std::span<Registration* const> group, cudaStream_t stream) {
    if (group.empty()) return;
    std::array<cudaGraphicsResource_t, detail::most_mapped_together> resources{};
    for (std::size_t i = 0; i < group.size(); ++i) {
        if (group[i]->thread_ != std::this_thread::get_id()) {
            fail("a shared resource must be mapped on the thread that made it, where its GL context is current");
        }
        if (group[i]->mapped_) fail("a shared resource is mapped already; end the first mapping before the second");
        resources.at(i) = group[i]->resource_.get();
    }
    check_cuda(cudaGraphicsMapResources(static_cast<int>(group.size()), resources.data(), stream),
               "cudaGraphicsMapResources");
    for (Registration* each : group) each->mapped_ = true;
}

// A failure here is a kernel's, and the next checked call reports it.
void Registration::unmap(std::span<Registration* const> group, cudaStream_t stream) noexcept {
    if (group.empty()) return;
    std::array<cudaGraphicsResource_t, detail::most_mapped_together> resources{};
    for (std::size_t i = 0; i < group.size(); ++i) {
        resources[i] = group[i]->resource_.get();
        group[i]->mapped_ = false;
    }
    cudaGraphicsUnmapResources(static_cast<int>(group.size()), resources.data(), stream);
}

cudaArray_t Registration::array() const {
    cudaArray_t array = nullptr;
    check_cuda(cudaGraphicsSubResourceGetMappedArray(&array, resource_.get(), 0, 0),
               "cudaGraphicsSubResourceGetMappedArray");
    return array;
}

std::span<std::byte> Registration::memory() const {
    void* data = nullptr;
    std::size_t size = 0;
    check_cuda(cudaGraphicsResourceGetMappedPointer(&data, &size, resource_.get()),
               "cudaGraphicsResourceGetMappedPointer");
    return {static_cast<std::byte*>(data), size};
}

Mapping::Mapping(Registration& registration, cudaStream_t stream) : registration_(&registration), stream_(stream) {
    Registration::map({&registration_, 1}, stream);
}

Mapping::~Mapping() { Registration::unmap({&registration_, 1}, stream_); }

}  // namespace easel::interop
