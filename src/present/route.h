#pragma once

#include <array>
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

/// The copy path's GL half: host memory that stays mapped. It holds the pixels, then the vertices. There are two such
/// buffers, used in turn, so that a picture is written while GL reads the one before.
class CopyRoute : public Route {
public:
    explicit CopyRoute(Destination destination);
    void finish() final;

protected:
    /// The buffer that `finish` will read. Blocks until GL has read the picture that it had.
    std::span<std::byte> writable_staging();
    [[nodiscard]] std::array<std::span<std::byte>, 2> all_staging() const;
    [[nodiscard]] std::size_t pixel_bytes() const { return destination_.texture.extent().count() * 4; }

private:
    struct Staging {
        gl::Buffer buffer;
        gl::Fence unpacked;
    };

    [[nodiscard]] Staging make_staging() const;

    Destination destination_;
    Staging next_ = make_staging();
    Staging last_ = make_staging();
};

/// For pictures in CUDA memory. Defined only in builds with CUDA.
[[nodiscard]] std::unique_ptr<Route> make_cuda_route(Path path, Destination destination);
/// Makes `cuda_device` current, and says why GL cannot share with it; empty if it can.
[[nodiscard]] std::string why_cannot_share_with(int cuda_device);

}  // namespace easel::present
