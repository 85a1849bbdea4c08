#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "core/array_view.h"
#include "core/picture.h"

namespace easel::engine {

/// Brings pictures to the host, one at a time, with no GL; geometry is left out. A picture on a CUDA device is first
/// copied there, so that the next frame's kernels run while it crosses the bus into pinned memory. To have several
/// under way, use several. Memory is allocated only for a picture that is larger than all before it.
/// One thread at a time may use it, and `start` and `wait` may be on different ones.
class Download {
public:
    enum class As : std::uint8_t {
        shown,   ///< RGBA8 under the picture's display settings, top row first. The picture must be 2D.
        stored,  ///< In the picture's own layout.
        video,   ///< As `shown`; and a CUDA device also converts that for `yuv`.
    };

    Download();
    Download(const Download&) = delete;
    Download& operator=(const Download&) = delete;
    ~Download();

    /// The picture's device must be current. Its maker may go on as soon as this returns. It blocks only to convert
    /// a picture that is in host memory, or for an earlier one that was never waited for. Throws Error.
    void start(const Picture& picture, As as = As::shown);
    /// Blocks until the picture is here. The view lasts until the next `start`. Throws Error.
    [[nodiscard]] ArrayView wait();
    /// The same for the planes of a YuvLayout; null unless the device has made them.
    [[nodiscard]] const std::uint8_t* wait_for_yuv();

private:
    class Transfer;
    void abandon_dead_transfer();

    Layout layout_;
    As as_ = As::shown;
    std::vector<std::byte> host_;
    std::unique_ptr<Transfer> transfer_;  ///< Null unless the last picture was on a CUDA device.
};

/// The same for the vertices of a picture's geometry.
class GeometryDownload {
public:
    void start(const Picture& picture);
    /// The geometry, in host memory. It lasts until the next `start`.
    [[nodiscard]] Geometry wait();

private:
    Geometry geometry_;
    std::vector<Shape> shapes_;
    std::deque<Download> downloads_;  ///< Each shape's positions, then its colours.
};

}  // namespace easel::engine
