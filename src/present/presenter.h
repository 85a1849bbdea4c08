#pragma once

#include <memory>
#include <optional>
#include <string>

#include "gl/painter.h"
#include "present/route.h"

namespace easel::present {

/// Puts the engine's pictures on the bound framebuffer. Lives on the thread of the current GL context.
class Presenter {
public:
    /// `cuda_device` is where the pictures will be; without one they are in host memory.
    /// Throws Error, with the reason and the fix, if an explicit path cannot work.
    Presenter(Path wanted, std::optional<int> cuda_device);

    [[nodiscard]] Path path() const { return path_; }
    /// Why `automatic` passed over a faster path, with the fix; empty if it did not.
    [[nodiscard]] const std::string& fallback_reason() const { return fallback_reason_; }
    /// The size of the last picture; empty before the first.
    [[nodiscard]] Extent extent() const { return texture_ ? texture_->extent() : Extent{0, 0}; }

    /// Takes a copy of a finished picture, of any size, and of its geometry. It waits for no kernel but its own.
    void accept(const Picture& picture);
    /// Draws the last picture, if there is one, with its geometry at the picture's own resolution. The framebuffer
    /// needs no depth. Changes the viewport and the bound program, vertex array and texture.
    void draw(gl::Rectangle where);
    /// The last picture with its geometry, as RGBA8 with the top row first. There must be one. Blocks.
    [[nodiscard]] HostArray read_back();

private:
    void finish();
    void resize(Extent extent, std::size_t vertex_bytes);

    Path path_;
    bool on_device_;
    std::string fallback_reason_;
    gl::Painter painter_;
    std::unique_ptr<gl::Texture> texture_;
    std::unique_ptr<gl::ShapePainter> shapes_;  ///< Null without geometry, as `vertices_` is.
    std::unique_ptr<gl::Buffer> vertices_;
    std::unique_ptr<Route> route_;
    bool unfinished_ = false;
};

}  // namespace easel::present
