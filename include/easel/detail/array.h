#pragma once

// The untyped CUDA arrays under the typed textures. Not part of the stable interface.

#include "easel/format.h"
#include "easel/sampling.h"
#include "easel/stream.h"

namespace easel::detail {

using TextureObject = Handle<cudaTextureObject_t, cudaDestroyTextureObject>;
using SurfaceObject = Handle<cudaSurfaceObject_t, cudaDestroySurfaceObject>;

/// Each throws Error for what a texture on the current device cannot be or do.
void require_extent(const Layout& layout);
void require_sampling(Format format, Sampling sampling);

/// A CUDA array that something else owns.
struct ArrayRef {
    cudaArray_t array = nullptr;
    Layout layout;

    /// Copies in from, or out to, host or device memory whose rows are `pitch_bytes` apart (0: packed).
    void copy_from(const void* source, std::size_t pitch_bytes, cudaStream_t stream) const;
    void copy_to(void* target, std::size_t pitch_bytes, cudaStream_t stream) const;

    /// Normalized formats are sampled as floats in 0..1, all others as stored.
    [[nodiscard]] TextureObject make_texture(Sampling sampling) const;
    [[nodiscard]] SurfaceObject make_surface() const;
};

/// An owned CUDA array that surfaces may write. Its contents start undefined.
class Array {
public:
    /// Throws Error for a format or size that the device cannot take.
    explicit Array(const Layout& layout);

    [[nodiscard]] ArrayRef ref() const { return {array_.get(), layout_}; }

private:
    Handle<cudaArray_t, cudaFreeArray> array_;
    Layout layout_;
};

}  // namespace easel::detail
