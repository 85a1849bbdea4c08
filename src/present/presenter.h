#pragma once

#include <memory>
#include <optional>
#include <string>

#include "gl/painter.h"
#include "present/route.h"

namespace easel::present {

/// Puts pictures on the bound framebuffer. Lives on the thread of the current GL context.
class Presenter {
public:
    /// `cuda_device` is where the pictures will be; without one they are in host memory.
    /// Throws Error, with the reason and the fix, if an explicit path cannot work.
    Presenter(Path wanted, std::optional<int> cuda_device);

    [[nodiscard]] std::optional<int> cuda_device() const { return cuda_device_; }
    [[nodiscard]] Path path() const { return path_; }
    /// Why `automatic` passed over a faster path, with the fix; empty if it did not.
    [[nodiscard]] const std::string& fallback_reason() const { return fallback_reason_; }
    /// The size of the last picture; empty before the first.
    [[nodiscard]] Extent extent() const { return shown_->extent(); }

    /// Takes a copy of a finished picture, of any size, and of its geometry. It waits for no kernel but its own.
    void accept(const Picture& picture);
    /// A picture from a busy device may be held up there. Until this returns true, the one before it stays the last.
    [[nodiscard]] bool has_arrived();
    /// Draws the last picture, if there is one, with its geometry at the picture's own resolution. The framebuffer
    /// needs no depth. Changes the viewport and the bound program, vertex array and texture.
    void draw(gl::Rectangle where);
    /// The last picture with its geometry, as RGBA8 with the top row first. There must be one. Blocks.
    [[nodiscard]] HostArray read_back();

    /// Accepts a picture and reads it back. Blocks.
    [[nodiscard]] HostArray flatten(Picture picture);

private:
    struct Target {
        std::unique_ptr<gl::Texture> texture;
        std::unique_ptr<gl::ShapePainter> shapes;  ///< Null without geometry, as `vertices` is.
        std::unique_ptr<gl::Buffer> vertices;
        std::unique_ptr<Route> route;
        bool is_unfinished = false;

        ~Target() { abandon_dead_route(); }
        void abandon_dead_route();
        [[nodiscard]] Extent extent() const { return texture ? texture->extent() : Extent{0, 0}; }
        void finish();
    };

    void resize(Target& target, Extent extent, std::size_t vertex_bytes);

    Path path_;
    std::optional<int> cuda_device_;
    std::string fallback_reason_;
    gl::Painter painter_;
    std::unique_ptr<Target> shown_ = std::make_unique<Target>();
    std::unique_ptr<Target> next_ = std::make_unique<Target>();  ///< For pictures from a busy device.
    CUstream_st* awaited_stream_ = nullptr;
};

}  // namespace easel::present
