#pragma once

#include <mutex>

#include "core/yuv.h"
#include "engine/download.h"

namespace easel::web {

/// A picture on its way to the host, in each form that an encoder takes. A form is made when it is first asked for.
class HostPicture {
public:
    /// Any geometry must be points. The picture is no longer needed once this returns. No other thread may be using
    /// this one. Throws Error.
    void start(const Picture& picture, engine::Download::As as);

    [[nodiscard]] Extent extent() const { return extent_; }
    [[nodiscard]] bool has_points() const { return has_points_; }

    // Any thread may call these. They block, and throw Error. What they give lasts until the next `start`.
    /// RGBA8, with the points on it.
    [[nodiscard]] ArrayView exact();
    /// The same over the backdrop.
    [[nodiscard]] ArrayView opaque();
    /// That, as the planes of a YuvLayout.
    [[nodiscard]] const std::uint8_t* yuv();

private:
    [[nodiscard]] std::span<const std::uint32_t> finished_pixels();
    [[nodiscard]] ArrayView view_of(std::span<const std::uint32_t> pixels) const;

    Extent extent_;
    bool has_alpha_ = false;
    bool has_points_ = false;
    std::mutex mutex_;
    engine::Download download_;
    engine::GeometryDownload points_;
    // Each is empty until it has been made.
    std::vector<std::uint32_t> painted_;
    std::vector<std::uint32_t> opaque_;
    std::vector<std::uint8_t> yuv_;
};

}  // namespace easel::web
