#pragma once

#include <memory>

#include "gl/shape_painter.h"
#include "present/path.h"

namespace easel::present {

/// The GL objects that a route fills, which must outlive it.
struct Destination {
    gl::Texture& texture;
    const gl::Buffer* vertices = nullptr;  ///< Null without geometry.
};

using VertexRuns = std::span<const gl::VertexRun>;

/// One way for pictures of one size, and their vertices, to reach GL.
class Route {
public:
    Route() = default;
    Route(const Route&) = delete;
    Route& operator=(const Route&) = delete;
    virtual ~Route() = default;

    /// Does everything that needs the picture; its maker may go on afterwards.
    virtual void accept(const Picture& picture, VertexRuns runs) = 0;
    /// Whether `finish` may be called. It is, as soon as `accept` returns, unless the picture's device is busy.
    [[nodiscard]] virtual bool has_arrived() { return true; }
    /// Says that GL is done with the destination, and that the next picture will come on `stream`. Claiming it beside
    /// GL's other work spares a busy device a switch of contexts.
    virtual void claim(CUstream_st* /*stream*/) {}
    /// False after cudaDeviceReset. It must then be abandoned rather than destroyed.
    [[nodiscard]] virtual bool is_alive() const { return true; }
    /// Does the rest, which is GL's work alone.
    virtual void finish() = 0;
};

/// The copy path's GL half: host memory that stays mapped. It holds the pixels, then the vertices.
class CopyRoute : public Route {
public:
    explicit CopyRoute(Destination destination);

    void finish() final;

protected:
    /// Blocks until GL has read the last picture.
    std::span<std::byte> writable_staging() {
        unpacked_.wait();
        return staging_.host_bytes();
    }
    [[nodiscard]] std::size_t pixel_bytes() const { return destination_.texture.extent().count() * 4; }

private:
    Destination destination_;
    gl::Buffer staging_;
    gl::Fence unpacked_;
};

/// For pictures in CUDA memory. Defined only in builds with CUDA.
[[nodiscard]] std::unique_ptr<Route> make_cuda_route(Path path, Destination destination);
/// Makes `cuda_device` current, and says why GL cannot share with it; empty if it can.
[[nodiscard]] std::string why_cannot_share_with(int cuda_device);

}  // namespace easel::present
