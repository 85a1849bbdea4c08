#pragma once

#include <memory>

#include "core/picture.h"
#include "gl/texture.h"
#include "present/path.h"

namespace easel::present {

/// One way for pictures of one size to reach a GL texture, which must outlive it.
class Route {
public:
    Route() = default;
    Route(const Route&) = delete;
    Route& operator=(const Route&) = delete;
    virtual ~Route() = default;

    /// Does everything that needs the picture; the engine may run its next frame afterwards.
    virtual void accept(const Picture& picture) = 0;
    /// Does the rest, which is GL's work alone.
    virtual void finish() = 0;
};

/// The copy path's GL half: host memory that stays mapped, and is unpacked into the texture.
class CopyRoute : public Route {
public:
    explicit CopyRoute(gl::Texture& texture)
        : texture_(texture), staging_(texture.extent().count() * 4, gl::Buffer::Memory::host) {}

    void finish() final {
        texture_.unpack(staging_);
        unpacked_.place();
    }

protected:
    /// Blocks until GL has read the last picture.
    std::span<std::byte> writable_staging() {
        unpacked_.wait();
        return staging_.host_bytes();
    }

private:
    gl::Texture& texture_;
    gl::Buffer staging_;
    gl::Fence unpacked_;
};

/// For pictures in CUDA memory. Defined only in builds with CUDA.
[[nodiscard]] std::unique_ptr<Route> make_cuda_route(Path path, gl::Texture& texture);
/// Makes `cuda_device` current, and says why GL cannot share with it; empty if it can.
[[nodiscard]] std::string why_cannot_share_with(int cuda_device);

}  // namespace easel::present
