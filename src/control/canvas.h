#pragma once

#include "source/side_streams.h"

namespace easel::control {

/// The RGBA8 picture on which tiles are painted, in host memory or on one device. It belongs to one thread.
class Canvas {
public:
    /// Starts again, as the backdrop alone. Throws Error.
    void clear(Extent size, std::optional<int> cuda_device);
    /// Paints a picture on loan with its top left corner there, leaving out its geometry and whatever does not fit.
    /// One that is not on the canvas's device goes through the host. Throws Error.
    void paint(const Picture& picture, std::array<int, 2> corner, const Resampling& part);
    /// It lasts until the next call. Its device is made current.
    [[nodiscard]] const Picture& picture();

private:
    source::SideStreams streams_;
    Picture picture_;
    std::uint32_t* pixels_ = nullptr;
    std::vector<std::uint32_t> staging_;
};

}  // namespace easel::control
