#pragma once

#include "easel/host_array.h"
#include "gl/buffer.h"

namespace easel::gl {

void delete_texture(unsigned name);

/// A 2D RGBA8 texture without mipmaps.
class Texture {
public:
    /// Throws Error past the driver's size limit.
    explicit Texture(Extent extent);

    [[nodiscard]] unsigned name() const { return name_.get(); }
    [[nodiscard]] Extent extent() const { return extent_; }

    /// Replaces the pixels with a pixel buffer's packed rows.
    void unpack(const Buffer& pixels);
    /// Blocks.
    [[nodiscard]] HostArray read_back() const;

private:
    detail::Handle<unsigned, delete_texture> name_;
    Extent extent_;
};

}  // namespace easel::gl
