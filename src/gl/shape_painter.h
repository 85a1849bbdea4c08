#pragma once

#include <optional>
#include <vector>

#include "core/picture.h"
#include "gl/framebuffer.h"
#include "gl/painter.h"

namespace easel::gl {

void delete_renderbuffer(unsigned name);

/// Bytes that belong at an offset in a vertex buffer.
struct VertexRun {
    const void* data = nullptr;
    std::size_t offset = 0;
    std::size_t size_bytes = 0;
};

/// Draws points and meshes from one vertex buffer into a texture whose row 0 is on top.
class ShapePainter {
public:
    ShapePainter();

    /// Notes what to draw, and lays it out. Returns how many bytes the vertex buffer needs.
    [[nodiscard]] std::size_t arrange(const Geometry& geometry);
    /// What to copy into the vertex buffer before drawing. It is borrowed for as long as the geometry is.
    [[nodiscard]] std::span<const VertexRun> runs() const { return runs_; }
    /// Changes the viewport and the bound program and vertex array, and no other state.
    void draw(const Buffer& vertices, const Texture& target);

private:
    struct Placed {
        Shape shape;
        std::size_t positions_offset = 0;
        std::optional<std::size_t> colors_offset;
        std::optional<Buffer> strip;  ///< A mesh's indices.
        Extent strip_grid{0, 0};
    };

    void attach(const Texture& target);
    void point_at(const Buffer& vertices, const Placed& placed) const;
    void draw_shape(const Placed& placed, Extent target) const;

    Program points_{"points"};
    Program mesh_{"mesh"};
    detail::Handle<unsigned, delete_vertex_array> attributes_;
    detail::Handle<unsigned, delete_framebuffer> framebuffer_;
    detail::Handle<unsigned, delete_renderbuffer> depth_;
    Extent depth_extent_{0, 0};
    Geometry view_;  ///< With no shapes.
    std::vector<Placed> placed_;
    std::vector<VertexRun> runs_;
};

}  // namespace easel::gl
