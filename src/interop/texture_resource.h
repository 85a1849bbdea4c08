#pragma once

#include "gl/texture.h"
#include "interop/resource.h"

namespace easel::interop {

/// Throws Error unless a GL texture can be seen as one with the dimensions and format of `wanted`.
void require_borrowable(const gl::TextureRef& found, const Layout& wanted);

class TextureResource final : public Resource {
public:
    /// Makes a GL texture, or borrows the one named and takes its extent.
    TextureResource(std::optional<unsigned> borrowed, const Layout& layout, Sampling sampling, Sharing sharing);

    [[nodiscard]] const Layout& layout() const { return layout_; }
    /// While it is mapped.
    [[nodiscard]] const detail::Texels& texels() const { return *texels_; }

private:
    [[nodiscard]] unsigned name() const override { return texture_.name; }
    void require_unchanged() const override;
    void attach(const Registration& registration) override;
    void detach() noexcept override { texels_.reset(); }
    void copy_to_cuda(void* staging, cudaStream_t stream) override;
    void copy_to_gl(void* staging, cudaStream_t stream) override;

    [[nodiscard]] std::string obstacle() const;
    [[nodiscard]] gl::TextureRef as_transferred() const;

    Layout layout_;
    Sampling sampling_;
    std::optional<gl::Texture> owned_;
    gl::TextureRef texture_;
    std::optional<detail::Array> copy_;
    std::optional<detail::Texels> texels_;
};

}  // namespace easel::interop
