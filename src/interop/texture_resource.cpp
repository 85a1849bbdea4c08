#include "interop/texture_resource.h"

#include <glad/gl.h>

#include "core/fail.h"
#include "cu/texture.h"

namespace easel::interop {

void require_borrowable(const gl::TextureRef& found, const Layout& wanted) {
    const bool row = wanted.dimensions == 1 && found.layout.dimensions == 2 && found.layout.extent.height == 1;
    if (found.layout.dimensions != wanted.dimensions && !row) {
        fail("GL texture {} is {}, so it cannot be borrowed as {}D; borrow it as {}D", found.name,
             cu::describe(found.layout), wanted.dimensions, found.layout.dimensions);
    }
    const Format format = found.layout.format;
    const int channels = format.channels == 3 ? 4 : format.channels;
    if (format.scalar != wanted.format.scalar || channels != wanted.format.channels) {
        fail("GL texture {} is {}, but the element type is {}; use one of {} channel{} of the same kind", found.name,
             format.name(), wanted.format.name(), channels, channels == 1 ? "" : "s");
    }
}

TextureResource::TextureResource(std::optional<unsigned> borrowed, const Layout& layout, Sampling sampling,
                                 Sharing sharing)
    : Resource("texture"), layout_(layout), sampling_(sampling) {
    cu::require_typed_sampling(layout.format, sampling);
    if (borrowed) {
        texture_ = gl::TextureRef::describe(*borrowed);
        require_borrowable(texture_, layout);
        layout_.extent = texture_.layout.extent;
    }
    detail::require_extent(layout_);
    if (!borrowed) {
        texture_ = owned_.emplace(layout.extent, layout.dimensions, layout.format).ref();
        texture_.clear();
    }
    connect(sharing, obstacle(), layout_.size_bytes(),
            [&] { return Registration::of_texture(texture_.name, texture_.target, Access::read_write); });
    if (this->sharing() == Sharing::copy) texels_.emplace(copy_.emplace(cu::array_layout(layout_)).ref(), sampling);
}

std::string TextureResource::obstacle() const {
    if (texture_.target == GL_TEXTURE_1D) return "CUDA cannot register a GL_TEXTURE_1D; a 2D one of height 1 works";
    if (texture_.layout.format.channels == 3) return "CUDA has no textures of three channels; RGBA works";
    if (texture_.srgb) return "CUDA does not list sRGB among the formats it registers; GL_RGBA8 works";
    return "";
}

gl::TextureRef TextureResource::as_transferred() const {
    gl::TextureRef texture = texture_;
    texture.layout.format.channels = layout_.format.channels;
    return texture;
}

void TextureResource::require_unchanged() const {
    if (owned_) return;
    if (const gl::TextureRef now = gl::TextureRef::describe(texture_.name); now != texture_) {
        fail("GL texture {} was {} when it was borrowed, and is now {}; borrow it again", now.name,
             cu::describe(texture_.layout), cu::describe(now.layout));
    }
}

void TextureResource::attach(const Registration& registration) {
    cudaArray_t array = registration.array();
    if (!texels_ || texels_->array().array != array)
        texels_.emplace(detail::ArrayRef{array, cu::array_layout(layout_)}, sampling_);
}

void TextureResource::copy_to_cuda(void* staging, cudaStream_t stream) {
    as_transferred().read_back(staging);
    texels_->upload(staging, layout_.extent.count(), stream);
}

void TextureResource::copy_to_gl(void* staging, cudaStream_t stream) {
    texels_->read_back(staging, stream);
    as_transferred().upload(staging);
}

}  // namespace easel::interop
