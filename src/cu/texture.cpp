#include "cu/texture.h"

#include <array>

#include "core/fail.h"
#include "core/text.h"
#include "easel/detail/texture_core.h"

namespace easel {
namespace {

bool can_normalize(Format format) { return !is_float(format.scalar) && size_bytes(format.scalar) <= 2; }

detail::ArrayRef with_encoding(detail::ArrayRef array, Encoding encoding) {
    array.layout.format.encoding = encoding;
    return array;
}

}  // namespace

namespace cu {

std::string describe(const Layout& layout) {
    return fmt::format("{} {}", to_string(layout.extent, layout.dimensions), layout.format.name());
}

void require_typed_sampling(Format format, Sampling sampling) {
    if (can_normalize(format)) format.encoding = Encoding::normalized;
    detail::require_sampling(format, sampling);
}

void require_room(const Layout& layout, std::size_t count, std::size_t pitch_bytes) {
    const std::size_t row_bytes = layout.pitch_bytes();
    const std::size_t pitch = pitch_bytes != 0 ? pitch_bytes : row_bytes;
    const std::size_t later_rows = layout.extent.count() / layout.extent.width - 1;
    const std::size_t room = detail::bytes_for(count, layout.format.element_bytes());
    if (room < row_bytes || (room - row_bytes) / pitch < later_rows) {
        fail("memory of {} elements is too short for a texture of {}, with rows {} bytes apart", count,
             describe(layout), pitch);
    }
}

}  // namespace cu

namespace detail {

Texels::Texels(const ArrayRef& array, Sampling sampling) : array_(array), surface_(array.make_surface()) {
    const Format format = array.layout.format;
    if (can_normalize(format)) normalized_ = with_encoding(array, Encoding::normalized).make_texture(sampling);
    if (!can_normalize(format) || sampling.filter == Filter::nearest) {
        stored_ = with_encoding(array, Encoding::plain).make_texture(sampling);
    }
}

Texels::~Texels() { cudaDeviceSynchronize(); }

View Texels::sampler() const {
    if (!stored_) {
        fail(
            "a texture of {} with the linear filter cannot give integers; use normalized_sampler(), or the nearest "
            "filter",
            array_.layout.format.name());
    }
    return view_of(stored_.get());
}

void Texels::upload(const void* source, std::size_t count, cudaStream_t stream) const {
    if (count != array_.layout.extent.count()) {
        fail("a texture of {} cannot be filled from {} elements; it takes {}", cu::describe(array_.layout), count,
             array_.layout.extent.count());
    }
    array_.copy_from(source, 0, stream);
    wait_for(stream);
}

void Texels::read_back(void* target, cudaStream_t stream) const {
    array_.copy_to(target, 0, stream);
    wait_for(stream);
}

void Texels::copy_from(const void* source, std::size_t count, std::size_t pitch_bytes, cudaStream_t stream) const {
    cu::require_room(array_.layout, count, pitch_bytes);
    array_.copy_from(source, pitch_bytes, stream);
}

void Texels::copy_to(void* target, std::size_t count, std::size_t pitch_bytes, cudaStream_t stream) const {
    cu::require_room(array_.layout, count, pitch_bytes);
    array_.copy_to(target, pitch_bytes, stream);
}

void require_match(const HostArray& array, const Layout& layout) {
    const Format found = array.format();
    const bool same_format = found.scalar == layout.format.scalar && found.channels == layout.format.channels &&
                             found.encoding != Encoding::normalized_bgr;
    if (array.extent() != layout.extent || !same_format) {
        fail("a texture of {} cannot be filled from an array of {}{}", cu::describe(layout),
             cu::describe(array.layout()), same_format ? "" : "; convert it with converted(easel::format_of<T>)");
    }
}

DeviceTexture::DeviceTexture(const Layout& layout, Sampling sampling) {
    cu::require_typed_sampling(layout.format, sampling);
    require_extent(layout);
    parts_ = std::make_unique<Parts>(cu::array_layout(layout), sampling);
    constexpr std::array<std::byte, 16> zero{};
    parts_->texels.fill(zero.data(), cudaStreamPerThread);
    wait_for(cudaStreamPerThread);
}

const Texels& DeviceTexture::texels() const {
    if (!parts_) fail("a texture was used after it was moved from");
    return parts_->texels;
}

}  // namespace detail
}  // namespace easel
