#pragma once

// GL textures that CUDA maps. Each belongs to the thread and the GL context that were current when it was made, and
// should be destroyed before that context. Using one elsewhere, or while it is mapped, throws Error.
//
// Both kinds have `extent`, `clear`, `upload`, `read_back`, `read_back_array`, `copy_from` and `copy_to`, which map
// it for the moment; detail/texture_core.h describes them.

#include "easel/mapping_group.h"

namespace easel {

/// CUDA's access to a GL texture until the end of the scope, with `sampler` and `normalized_sampler`. It is movable,
/// and may outlive the texture. Kernels that use it belong on the stream that it was mapped on, which must outlive it.
template <class T, int Dimensions>
class MappedTexture : public detail::Sampled<MappedTexture<T, Dimensions>, T, Dimensions> {
public:
    explicit MappedTexture(detail::Lease lease) : lease_(std::move(lease)) {}

protected:
    [[nodiscard]] const detail::Texels& texels() const { return lease_.texels(); }

private:
    friend detail::Sampled<MappedTexture, T, Dimensions>;
    friend detail::MappingAccess;
    detail::Lease lease_;
};

/// A MappedTexture that kernels may also write.
template <class T, int Dimensions>
class MappedWritableTexture : public MappedTexture<T, Dimensions> {
public:
    using MappedTexture<T, Dimensions>::MappedTexture;

    [[nodiscard]] Surface<T, Dimensions> surface() const { return Surface<T, Dimensions>(this->texels().surface()); }
};

namespace detail {

/// The members of both kinds of GL texture.
template <class Mapped, Intent Use, class T, int Dimensions>
class GlTexture : public BasicTexture<Shared, T, Dimensions> {
public:
    using Mapping = Mapped;

    /// Gives CUDA the texture. Work on `stream` follows GL's so far, and GL's after the mapping follows that work.
    [[nodiscard]] Mapping map(cudaStream_t stream) { return Mapping(this->core().open(stream, Use)); }

    /// Throws Error while it is mapped, so ask at each use rather than keep the number.
    [[nodiscard]] unsigned gl_name() const { return this->core().gl_name(); }
    /// `direct` or `copy`.
    [[nodiscard]] Sharing sharing() const { return this->core().sharing(); }
    /// Why `automatic` came to `copy`, with the fix; otherwise empty.
    [[nodiscard]] const std::string& fallback_reason() const { return this->core().fallback_reason(); }

protected:
    explicit GlTexture(Shared core) : BasicTexture<Shared, T, Dimensions>(std::move(core)) {}

private:
    friend MappingAccess;
    [[nodiscard]] Lease prepare() const { return this->core().prepare(Use); }
};

}  // namespace detail

/// A new GL texture that CUDA and GL both read and write. It starts at zero and has no mipmaps.
/// With one dimension it is a GL_TEXTURE_2D of height 1.
template <class T, int Dimensions>
class SharedTexture
    : public detail::GlTexture<MappedWritableTexture<T, Dimensions>, detail::Intent::write, T, Dimensions> {
public:
    /// `sampling` is for kernels. Throws Error for a size past GL's or the device's limit.
    explicit SharedTexture(Extent extent, Sampling sampling = {}, Sharing sharing = Sharing::automatic)
        : SharedTexture::GlTexture(detail::Shared::make_texture(SharedTexture::layout_of(extent), sampling, sharing)) {}
};

/// Level 0 of the program's own GL texture, which kernels read. That texture must outlive this, and keep its size and
/// format. A GL_TEXTURE_1D is always copied; so is an RGB texture, which kernels see with four channels.
template <class T, int Dimensions>
class BorrowedTexture : public detail::GlTexture<MappedTexture<T, Dimensions>, detail::Intent::read, T, Dimensions> {
public:
    /// Throws Error unless `name` is a texture of these dimensions, with the channels of T.
    explicit BorrowedTexture(unsigned name, Sampling sampling = {}, Sharing sharing = Sharing::automatic)
        : BorrowedTexture::GlTexture(
              detail::Shared::borrow_texture(name, BorrowedTexture::layout_of({}), sampling, sharing)) {}
};

}  // namespace easel
