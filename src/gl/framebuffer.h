#pragma once

#include "gl/texture.h"

namespace easel::gl {

void delete_framebuffer(unsigned name);

/// An off-screen RGBA8 target, bound for drawing and reading when it is made.
class Framebuffer {
public:
    explicit Framebuffer(Extent extent);

private:
    Texture color_;
    detail::Handle<unsigned, delete_framebuffer> name_;
};

/// The bound framebuffer's pixels as seen, top row first. Blocks.
[[nodiscard]] HostArray read_framebuffer(Extent extent);

}  // namespace easel::gl
