#include "web/host_picture.h"

#include <algorithm>

#include "present/host_points.h"

namespace easel::web {

void HostPicture::start(const Picture& picture, engine::Download::As as) {
    extent_ = picture.layout.extent;
    has_alpha_ = picture.display.alpha;
    has_points_ = !picture.geometry.shapes.empty();
    painted_.clear();
    opaque_.clear();
    yuv_.clear();
    download_.start(picture, has_points_ ? engine::Download::As::shown : as);
    points_.start(picture);
}

ArrayView HostPicture::view_of(std::span<const std::uint32_t> pixels) const {
    return {pixels.data(), {extent_, 2, rgba8}};
}

std::span<const std::uint32_t> HostPicture::finished_pixels() {
    const std::span pixels(reinterpret_cast<const std::uint32_t*>(download_.wait().bytes.data()), extent_.count());
    if (!has_points_) return pixels;
    if (painted_.empty()) {
        const Geometry geometry = points_.wait();
        painted_.assign(pixels.begin(), pixels.end());
        present::paint_points(geometry, {reinterpret_cast<std::uint8_t*>(painted_.data()), pixels.size_bytes()},
                              extent_);
    }
    return painted_;
}

ArrayView HostPicture::exact() {
    const std::lock_guard lock(mutex_);
    return view_of(finished_pixels());
}

ArrayView HostPicture::opaque() {
    const std::lock_guard lock(mutex_);
    const std::span<const std::uint32_t> pixels = finished_pixels();
    if (!has_alpha_) return view_of(pixels);
    if (opaque_.empty()) std::ranges::transform(pixels, std::back_inserter(opaque_), over_backdrop);
    return view_of(opaque_);
}

const std::uint8_t* HostPicture::yuv() {
    const std::lock_guard lock(mutex_);
    if (const std::uint8_t* from_device = download_.wait_for_yuv()) return from_device;
    if (yuv_.empty()) {
        const std::span<const std::uint32_t> pixels = finished_pixels();
        yuv_.resize(YuvLayout{extent_}.size_bytes());
        convert_to_yuv(pixels.data(), {extent_}, yuv_.data());
    }
    return yuv_.data();
}

}  // namespace easel::web
