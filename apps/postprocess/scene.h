#pragma once

#include <easel/extent.h>

/// A lit torus, drawn into a texture by plain OpenGL that knows nothing of CUDA. Its objects go with the context.
class Scene {
public:
    explicit Scene(easel::Extent size);

    [[nodiscard]] unsigned texture() const { return texture_; }
    void draw(float time_s) const;

private:
    easel::Extent size_;
    unsigned program_;
    unsigned texture_ = 0;
    unsigned framebuffer_ = 0;
    unsigned vertex_array_ = 0;
    int vertex_count_ = 0;
};
