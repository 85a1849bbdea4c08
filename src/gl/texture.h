#pragma once

#include "easel/host_array.h"
#include "gl/buffer.h"
#include "gl/texture_ref.h"

namespace easel::gl {

void delete_texture(unsigned name);

/// A texture without mipmaps, whose contents start undefined. One dimension is a 2D texture of height 1.
class Texture {
public:
    /// Throws Error past the driver's size limit.
    Texture(Extent extent, int dimensions, Format format);
    explicit Texture(Extent extent) : Texture(extent, 2, rgba8) {}

    [[nodiscard]] unsigned name() const { return name_.get(); }
    [[nodiscard]] Extent extent() const { return layout_.extent; }
    [[nodiscard]] TextureRef ref() const;

    /// Replaces the pixels of a 2D RGBA8 texture with a pixel buffer's packed rows.
    void unpack(const Buffer& pixels);
    /// Blocks.
    [[nodiscard]] HostArray read_back() const;

private:
    detail::Handle<unsigned, delete_texture> name_;
    Layout layout_;
};

}  // namespace easel::gl
