#include "gl/texture.h"

#include <glad/gl.h>

#include "core/fail.h"
#include "core/text.h"
#include "gl/context.h"

namespace easel::gl {

void delete_texture(unsigned name) { glDeleteTextures(1, &name); }

Texture::Texture(Extent extent) : extent_(extent) {
    GLint limit = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    if (extent.width < 1 || extent.height < 1 || extent.width > limit || extent.height > limit) {
        fail("a picture of {} cannot be shown: this OpenGL takes 1 to {} pixels a side", to_string(extent), limit);
    }
    glCreateTextures(GL_TEXTURE_2D, 1, name_.out());
    glTextureStorage2D(name(), 1, GL_RGBA8, extent.width, extent.height);
    glTextureParameteri(name(), GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTextureParameteri(name(), GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTextureParameteri(name(), GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTextureParameteri(name(), GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    check(fmt::format("making a texture of {}", to_string(extent)));
}

void Texture::unpack(const Buffer& pixels) {
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, pixels.name());
    glTextureSubImage2D(name(), 0, 0, 0, extent_.width, extent_.height, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    // Left bound, the buffer would be the source of every later upload, such as ImGui's font.
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

HostArray Texture::read_back() const {
    HostArray pixels({extent_, 2, rgba8});
    glGetTextureImage(name(), 0, GL_RGBA, GL_UNSIGNED_BYTE, static_cast<GLsizei>(pixels.bytes().size()),
                      pixels.bytes().data());
    check("reading a texture back");
    return pixels;
}

}  // namespace easel::gl
