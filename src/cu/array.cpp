#include "easel/detail/array.h"

#include "core/fail.h"
#include "core/numbers.h"
#include "core/text.h"
#include "cu/device.h"

namespace easel::detail {
namespace {

cudaChannelFormatDesc describe(Format format) {
    if ((format.channels != 1 && format.channels != 2 && format.channels != 4) || size_bytes(format.scalar) > 4) {
        fail("a texture cannot be {}: it has 1, 2 or 4 channels of up to 32 bits", format.name());
    }
    const int bits = 8 * static_cast<int>(size_bytes(format.scalar));
    const auto integer =
        range_of(format.scalar).lowest < 0 ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned;
    const int later_bits = format.channels > 2 ? bits : 0;
    return {bits, format.channels > 1 ? bits : 0, later_bits, later_bits,
            is_float(format.scalar) ? cudaChannelFormatKindFloat : integer};
}

Extent largest_extent(int dimensions) {
    using cu::attribute;
    if (dimensions == 1) return {attribute(cudaDevAttrMaxSurface1DWidth)};
    if (dimensions == 2) return {attribute(cudaDevAttrMaxSurface2DWidth), attribute(cudaDevAttrMaxSurface2DHeight)};
    return {attribute(cudaDevAttrMaxSurface3DWidth), attribute(cudaDevAttrMaxSurface3DHeight),
            attribute(cudaDevAttrMaxSurface3DDepth)};
}

cudaPitchedPtr rows_of(const void* data, std::size_t pitch_bytes, const Layout& layout) {
    if (pitch_bytes != 0 && pitch_bytes < layout.pitch_bytes()) {
        fail("a pitch of {} bytes is less than one row of the texture, which takes {}", pitch_bytes,
             layout.pitch_bytes());
    }
    return {const_cast<void*>(data), pitch_bytes != 0 ? pitch_bytes : layout.pitch_bytes(),
            static_cast<std::size_t>(layout.extent.width), static_cast<std::size_t>(layout.extent.height)};
}

void copy(cudaMemcpy3DParms parameters, Extent extent, cudaStream_t stream) {
    parameters.extent = {static_cast<std::size_t>(extent.width), static_cast<std::size_t>(extent.height),
                         static_cast<std::size_t>(extent.depth)};
    parameters.kind = cudaMemcpyDefault;
    check_cuda(cudaMemcpy3DAsync(&parameters, stream), "cudaMemcpy3DAsync");
}

cudaResourceDesc resource_of(cudaArray_t array) {
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    return resource;
}

cudaTextureAddressMode address_mode(Wrap wrap) {
    switch (wrap) {
        case Wrap::repeat: return cudaAddressModeWrap;
        case Wrap::mirror: return cudaAddressModeMirror;
        case Wrap::border: return cudaAddressModeBorder;
        default: return cudaAddressModeClamp;
    }
}

}  // namespace

void require_extent(const Layout& layout) {
    const auto [width, height, depth] = layout.extent;
    const Extent limit = largest_extent(layout.dimensions);
    if (width < 1 || height < 1 || depth < 1 || width > limit.width || height > limit.height || depth > limit.depth) {
        fail("a {}D texture cannot be {}: this device takes 1 to {}", layout.dimensions, to_string(layout.extent, 3),
             to_string(limit, layout.dimensions));
    }
}

void require_sampling(Format format, Sampling sampling) {
    if (sampling.filter == Filter::linear && format.encoding == Encoding::plain && !is_float(format.scalar)) {
        fail("a texture of {} cannot be filtered; use the nearest filter, or a float or normalized format",
             format.name());
    }
    // CUDA would clamp without a word.
    if ((sampling.wrap == Wrap::repeat || sampling.wrap == Wrap::mirror) && sampling.coordinates != Coordinates::unit) {
        fail("the repeat and mirror wraps need unit coordinates");
    }
}

void ArrayRef::copy_from(const void* source, std::size_t pitch_bytes, cudaStream_t stream) const {
    copy({.srcPtr = rows_of(source, pitch_bytes, layout), .dstArray = array}, layout.extent, stream);
}

void ArrayRef::copy_to(void* target, std::size_t pitch_bytes, cudaStream_t stream) const {
    copy({.srcArray = array, .dstPtr = rows_of(target, pitch_bytes, layout)}, layout.extent, stream);
}

TextureObject ArrayRef::make_texture(Sampling sampling) const {
    const bool normalized = layout.format.encoding != Encoding::plain;
    require_sampling(layout.format, sampling);
    cudaTextureDesc description{};
    // A border along an axis that the array lacks would be blended into every filtered value.
    for (int axis = 0; axis < 3; ++axis)
        description.addressMode[axis] = address_mode(axis < layout.dimensions ? sampling.wrap : Wrap::clamp);
    description.filterMode = sampling.filter == Filter::linear ? cudaFilterModeLinear : cudaFilterModePoint;
    description.readMode = normalized ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
    description.normalizedCoords = sampling.coordinates == Coordinates::unit ? 1 : 0;
    const cudaResourceDesc resource = resource_of(array);
    TextureObject texture;
    check_cuda(cudaCreateTextureObject(texture.out(), &resource, &description, nullptr), "cudaCreateTextureObject");
    return texture;
}

SurfaceObject ArrayRef::make_surface() const {
    const cudaResourceDesc resource = resource_of(array);
    SurfaceObject surface;
    check_cuda(cudaCreateSurfaceObject(surface.out(), &resource), "cudaCreateSurfaceObject");
    return surface;
}

Array::Array(const Layout& layout) : layout_(layout) {
    const cudaChannelFormatDesc channels = describe(layout.format);
    const auto [width, height, depth] = layout.extent;
    require_extent(layout);
    const cudaExtent extent{static_cast<std::size_t>(width),
                            static_cast<std::size_t>(layout.dimensions > 1 ? height : 0),
                            static_cast<std::size_t>(layout.dimensions > 2 ? depth : 0)};
    check_cuda(cudaMalloc3DArray(array_.out(), &channels, extent, cudaArraySurfaceLoadStore), "cudaMalloc3DArray");
}

}  // namespace easel::detail
