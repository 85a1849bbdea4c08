#pragma once

#include "easel/detail/texture_core.h"

namespace easel {

/// A texture on the current device that kernels sample. It starts at zero. Making and destroying one both block.
/// It has `extent`, `clear`, `upload`, `read_back`, `read_back_array`, `copy_from`, `copy_to`, `sampler` and
/// `normalized_sampler`, which detail/texture_core.h describes.
template <class T, int Dimensions>
class Texture : public detail::BasicTexture<detail::DeviceTexture, T, Dimensions>,
                public detail::Sampled<Texture<T, Dimensions>, T, Dimensions> {
public:
    /// Throws Error for a size past the device's limit, or a sampling that cannot work.
    explicit Texture(Extent extent, Sampling sampling = {})
        : Texture::BasicTexture(detail::DeviceTexture(Texture::layout_of(extent), sampling)) {}

private:
    friend detail::Sampled<Texture, T, Dimensions>;
    [[nodiscard]] const detail::Texels& texels() const { return this->core().texels(); }
};

/// A Texture that kernels also write.
template <class T, int Dimensions>
class WritableTexture : public Texture<T, Dimensions> {
public:
    using Texture<T, Dimensions>::Texture;

    [[nodiscard]] Surface<T, Dimensions> surface() { return Surface<T, Dimensions>(this->core().texels().surface()); }
};

}  // namespace easel
