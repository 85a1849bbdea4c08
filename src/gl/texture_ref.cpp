#include "gl/texture_ref.h"

#include <glad/gl.h>

#include <algorithm>
#include <array>
#include <limits>
#include <vector>

#include "core/fail.h"
#include "gl/context.h"

namespace easel::gl {
namespace {

struct Family {
    Scalar scalar;
    Encoding encoding;
    GLenum type;
    std::array<GLenum, 4> by_channels;
};

constexpr std::array<Family, 10> families{{
    {Scalar::u8, Encoding::normalized, GL_UNSIGNED_BYTE, {GL_R8, GL_RG8, GL_RGB8, GL_RGBA8}},
    {Scalar::u16, Encoding::normalized, GL_UNSIGNED_SHORT, {GL_R16, GL_RG16, GL_RGB16, GL_RGBA16}},
    {Scalar::u8, Encoding::plain, GL_UNSIGNED_BYTE, {GL_R8UI, GL_RG8UI, GL_RGB8UI, GL_RGBA8UI}},
    {Scalar::u16, Encoding::plain, GL_UNSIGNED_SHORT, {GL_R16UI, GL_RG16UI, GL_RGB16UI, GL_RGBA16UI}},
    {Scalar::u32, Encoding::plain, GL_UNSIGNED_INT, {GL_R32UI, GL_RG32UI, GL_RGB32UI, GL_RGBA32UI}},
    {Scalar::i8, Encoding::plain, GL_BYTE, {GL_R8I, GL_RG8I, GL_RGB8I, GL_RGBA8I}},
    {Scalar::i16, Encoding::plain, GL_SHORT, {GL_R16I, GL_RG16I, GL_RGB16I, GL_RGBA16I}},
    {Scalar::i32, Encoding::plain, GL_INT, {GL_R32I, GL_RG32I, GL_RGB32I, GL_RGBA32I}},
    {Scalar::f16, Encoding::plain, GL_HALF_FLOAT, {GL_R16F, GL_RG16F, GL_RGB16F, GL_RGBA16F}},
    {Scalar::f32, Encoding::plain, GL_FLOAT, {GL_R32F, GL_RG32F, GL_RGB32F, GL_RGBA32F}},
}};
constexpr std::array<GLenum, 4> color_channels{GL_RED, GL_RG, GL_RGB, GL_RGBA};
constexpr std::array<GLenum, 4> integer_channels{GL_RED_INTEGER, GL_RG_INTEGER, GL_RGB_INTEGER, GL_RGBA_INTEGER};

const Family& family_of(Format format) {
    for (const Family& family : families) {
        const bool same = family.scalar == format.scalar && family.encoding == format.encoding;
        if (same && format.channels >= 1 && format.channels <= 4) return family;
    }
    fail("a GL texture cannot be {}: it has 1 to 4 channels of up to 32 bits", format.name());
}

GLenum channels_of(Format format) {
    return (holds_integers(format) ? integer_channels : color_channels).at(format.channels - 1);
}

GLint level_parameter(unsigned name, GLenum which) {
    GLint value = 0;
    glGetTextureLevelParameteriv(name, 0, which, &value);
    return value;
}

Format format_of_texture(unsigned name, GLenum stored) {
    if (stored == GL_SRGB8 || stored == GL_SRGB8_ALPHA8) stored = stored == GL_SRGB8 ? GL_RGB8 : GL_RGBA8;
    for (int channels = 1; channels <= 4; ++channels) {
        // Drivers may report an unsized format as it was asked for.
        if (stored == color_channels[channels - 1] && level_parameter(name, GL_TEXTURE_RED_SIZE) == 8) {
            return {Scalar::u8, channels, Encoding::normalized};
        }
        for (const Family& family : families) {
            if (family.by_channels[channels - 1] == stored) return {family.scalar, channels, family.encoding};
        }
    }
    fail(
        "GL texture {} has the internal format {:#06x}; a shared one is R, RG, RGB or RGBA, with 8, 16, 8I, 8UI, 16I, "
        "16UI, 32I, 32UI, 16F or 32F",
        name, stored);
}

struct Direction {
    GLenum buffer;
    GLenum binding;
    /// The alignment, then the settings that must be zero.
    std::array<GLenum, 7> settings;
};

constexpr Direction pack{GL_PIXEL_PACK_BUFFER,
                         GL_PIXEL_PACK_BUFFER_BINDING,
                         {GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_IMAGE_HEIGHT, GL_PACK_SKIP_PIXELS,
                          GL_PACK_SKIP_ROWS, GL_PACK_SKIP_IMAGES, GL_PACK_SWAP_BYTES}};
constexpr Direction unpack{GL_PIXEL_UNPACK_BUFFER,
                           GL_PIXEL_UNPACK_BUFFER_BINDING,
                           {GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH, GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_PIXELS,
                            GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_IMAGES, GL_UNPACK_SWAP_BYTES}};

/// Sets the context up for packed rows in client memory, until the end of the scope.
class PackedRows {
public:
    explicit PackedRows(const Direction& direction) : direction_(direction) {
        forget_errors();
        glGetIntegerv(direction.binding, &buffer_);
        glBindBuffer(direction.buffer, 0);
        for (std::size_t i = 0; i < values_.size(); ++i) {
            glGetIntegerv(direction.settings[i], &values_[i]);
            glPixelStorei(direction.settings[i], i == 0 ? 1 : 0);
        }
    }
    PackedRows(const PackedRows&) = delete;
    PackedRows& operator=(const PackedRows&) = delete;
    ~PackedRows() {
        glBindBuffer(direction_.buffer, buffer_);
        for (std::size_t i = 0; i < values_.size(); ++i) glPixelStorei(direction_.settings[i], values_[i]);
    }

private:
    const Direction& direction_;
    GLint buffer_ = 0;
    std::array<GLint, 7> values_{};
};

}  // namespace

unsigned internal_format(Format format) { return family_of(format).by_channels[format.channels - 1]; }

TextureRef TextureRef::describe(unsigned name) {
    if (glIsTexture(name) == GL_FALSE) fail("{} is not the name of a texture in this GL context", name);
    GLint target = 0;
    glGetTextureParameteriv(name, GL_TEXTURE_TARGET, &target);
    constexpr std::array targets{GL_TEXTURE_1D, GL_TEXTURE_2D, GL_TEXTURE_3D};
    const int dimensions = static_cast<int>(std::ranges::find(targets, target) - targets.begin()) + 1;
    if (dimensions > 3) {
        fail("GL texture {} has the target {:#06x}; a shared one is GL_TEXTURE_1D, 2D or 3D", name, target);
    }
    const Extent extent{level_parameter(name, GL_TEXTURE_WIDTH), level_parameter(name, GL_TEXTURE_HEIGHT),
                        level_parameter(name, GL_TEXTURE_DEPTH)};
    if (extent.count() == 0) fail("GL texture {} has no storage; call glTexStorage or glTexImage first", name);
    const GLenum stored = level_parameter(name, GL_TEXTURE_INTERNAL_FORMAT);
    return {name,
            static_cast<unsigned>(target),
            {extent, dimensions, format_of_texture(name, stored)},
            stored == GL_SRGB8 || stored == GL_SRGB8_ALPHA8};
}

void TextureRef::clear() const {
    if (EASEL_GL_ARB_clear_texture == 0) return upload(std::vector<std::byte>(layout.size_bytes()).data());
    glClearTexImage(name, 0, channels_of(layout.format), family_of(layout.format).type, nullptr);
    check("clearing a texture");
}

void TextureRef::upload(const void* source) const {
    const PackedRows rows(unpack);
    const auto [width, height, depth] = layout.extent;
    const GLenum type = family_of(layout.format).type;
    const GLenum channels = channels_of(layout.format);
    if (target == GL_TEXTURE_1D) glTextureSubImage1D(name, 0, 0, width, channels, type, source);
    if (target == GL_TEXTURE_2D) glTextureSubImage2D(name, 0, 0, 0, width, height, channels, type, source);
    if (target == GL_TEXTURE_3D) glTextureSubImage3D(name, 0, 0, 0, 0, width, height, depth, channels, type, source);
    check("uploading a texture");
}

void TextureRef::read_back(void* destination) const {
    if (layout.size_bytes() > static_cast<std::size_t>(std::numeric_limits<GLsizei>::max())) {
        fail("a texture of {} MiB cannot be read from GL, which hands over less than 2048 MiB",
             layout.size_bytes() >> 20U);
    }
    const PackedRows rows(pack);
    glGetTextureImage(name, 0, channels_of(layout.format), family_of(layout.format).type,
                      static_cast<GLsizei>(layout.size_bytes()), destination);
    check("reading a texture back");
}

}  // namespace easel::gl
