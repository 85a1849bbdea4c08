#include "gl/texture.h"

#include <glad/gl.h>

#include <algorithm>

#include "core/fail.h"
#include "core/text.h"
#include "gl/context.h"

namespace easel::gl {

void delete_texture(unsigned name) { glDeleteTextures(1, &name); }

Texture::Texture(Extent extent, int dimensions, Format format) : layout_{extent, dimensions, format} {
    const auto [width, height, depth] = extent;
    const bool volume = dimensions == 3;
    GLint limit = 0;
    glGetIntegerv(volume ? GL_MAX_3D_TEXTURE_SIZE : GL_MAX_TEXTURE_SIZE, &limit);
    if (std::min({width, height, depth}) < 1 || std::max({width, height, depth}) > limit) {
        fail("a GL texture cannot be {}: this OpenGL takes 1 to {} pixels a side", to_string(extent, dimensions),
             limit);
    }
    const GLenum storage = internal_format(format);
    glCreateTextures(ref().target, 1, name_.out());
    if (volume) {
        glTextureStorage3D(name(), 1, storage, width, height, depth);
    } else {
        glTextureStorage2D(name(), 1, storage, width, height);
    }
    // With a linear filter, GL counts a texture of integers as incomplete.
    glTextureParameteri(name(), GL_TEXTURE_MIN_FILTER, holds_integers(format) ? GL_NEAREST : GL_LINEAR);
    glTextureParameteri(name(), GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R}) {
        glTextureParameteri(name(), axis, GL_CLAMP_TO_EDGE);
    }
    check(fmt::format("making a texture of {}", to_string(extent, dimensions)));
}

TextureRef Texture::ref() const {
    return {name(), layout_.dimensions == 3 ? unsigned{GL_TEXTURE_3D} : unsigned{GL_TEXTURE_2D}, layout_};
}

void Texture::unpack(const Buffer& pixels) {
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, pixels.name());
    glTextureSubImage2D(name(), 0, 0, 0, extent().width, extent().height, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    // Left bound, the buffer would be the source of every later upload, such as ImGui's font.
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

HostArray Texture::read_back() const {
    HostArray pixels(layout_);
    ref().read_back(pixels.bytes().data());
    return pixels;
}

}  // namespace easel::gl
