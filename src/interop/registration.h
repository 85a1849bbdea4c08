#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <thread>

#include "easel/detail/array.h"

namespace easel::interop {

/// Why the current GL context cannot share memory with the current CUDA device, with the fix; empty if it can.
[[nodiscard]] std::string why_cannot_share();

/// What CUDA does with a resource while it is mapped.
enum class Access : std::uint8_t {
    read_write,
    read,
    overwrite,  ///< Writes all of it, so the old contents need not be kept.
};

/// A GL object registered with CUDA, once for its whole life. It must be used on the thread that made it, with the
/// same GL context current, and be destroyed before the object and after its Mapping.
class Registration {
public:
    /// `target` is GL_TEXTURE_2D or GL_TEXTURE_3D.
    [[nodiscard]] static Registration of_texture(unsigned name, unsigned target, Access access);
    [[nodiscard]] static Registration of_buffer(unsigned name, Access access);

    /// Gives CUDA all of them in one call, ordered on `stream`, or none. Prefer a Mapping.
    static void map(std::span<Registration* const> group, cudaStream_t stream);
    static void unmap(std::span<Registration* const> group, cudaStream_t stream) noexcept;

    /// While it is mapped: a texture's array, and a buffer's memory. Either may differ from one mapping to the next.
    [[nodiscard]] cudaArray_t array() const;
    [[nodiscard]] std::span<std::byte> memory() const;

private:
    Registration() = default;

    detail::Handle<cudaGraphicsResource_t, cudaGraphicsUnregisterResource> resource_;
    std::thread::id thread_ = std::this_thread::get_id();
    bool mapped_ = false;
};

/// Gives CUDA a resource until the end of the scope, ordered on `stream`. GL must leave it alone meanwhile.
class Mapping {
public:
    Mapping(Registration& registration, cudaStream_t stream);
    Mapping(const Mapping&) = delete;
    Mapping& operator=(const Mapping&) = delete;
    ~Mapping();

    [[nodiscard]] cudaArray_t array() const { return registration_->array(); }
    [[nodiscard]] std::span<std::byte> memory() const { return registration_->memory(); }

private:
    Registration* registration_;
    cudaStream_t stream_;
};

}  // namespace easel::interop
