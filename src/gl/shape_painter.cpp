#include "gl/shape_painter.h"

#include <glad/gl.h>

#include <algorithm>
#include <cmath>

#include "core/projection.h"
#include "gl/context.h"

namespace easel::gl {
namespace {

/// The attribute locations in the shaders. A mesh's four neighbours follow.
constexpr unsigned position_location = 0;
constexpr unsigned color_location = 1;
constexpr unsigned first_neighbour_location = 2;

/// Puts back the state that drawing shapes changes.
class SavedState {
public:
    SavedState() {
        for (std::size_t i = 0; i < switches.size(); ++i) enabled_[i] = glIsEnabled(switches[i]);
        for (std::size_t i = 0; i < numbers.size(); ++i) glGetIntegerv(numbers[i], &values_[i]);
    }
    SavedState(const SavedState&) = delete;
    SavedState& operator=(const SavedState&) = delete;
    ~SavedState() {
        for (std::size_t i = 0; i < switches.size(); ++i) (enabled_[i] == GL_TRUE ? glEnable : glDisable)(switches[i]);
        const auto [framebuffer, depth_test, depth_mask, source, destination, source_alpha, destination_alpha] =
            values_;
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
        glDepthFunc(depth_test);
        glDepthMask(static_cast<GLboolean>(depth_mask));
        glBlendFuncSeparate(source, destination, source_alpha, destination_alpha);
    }

private:
    static constexpr std::array<GLenum, 4> switches{GL_DEPTH_TEST, GL_BLEND, GL_SCISSOR_TEST, GL_PROGRAM_POINT_SIZE};
    static constexpr std::array<GLenum, 7> numbers{
        GL_DRAW_FRAMEBUFFER_BINDING, GL_DEPTH_FUNC,     GL_DEPTH_WRITEMASK, GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB,
        GL_BLEND_SRC_ALPHA,          GL_BLEND_DST_ALPHA};
    std::array<GLboolean, switches.size()> enabled_{};
    std::array<GLint, numbers.size()> values_{};
};

/// One triangle strip over a grid. Repeating the vertices at the ends of a row joins it to the next with no area.
Buffer make_strip(Extent grid) {
    std::vector<int> indices;
    for (int y = 0; y + 1 < grid.height; ++y) {
        const int first = y * grid.width;
        if (y > 0) indices.insert(indices.end(), {first + grid.width - 1, first});
        for (int i = first; i < first + grid.width; ++i) indices.insert(indices.end(), {i, i + grid.width});
    }
    Buffer strip(indices.size() * sizeof(int));
    glNamedBufferData(strip.name(), static_cast<GLsizeiptr>(strip.size_bytes()), indices.data(), GL_STATIC_DRAW);
    return strip;
}

GLenum type_of(Scalar scalar) {
    switch (scalar) {
        case Scalar::u8: return GL_UNSIGNED_BYTE;
        case Scalar::u16: return GL_UNSIGNED_SHORT;
        case Scalar::f16: return GL_HALF_FLOAT;
        default: return GL_FLOAT;
    }
}

/// Returns the projection for it. Some drivers drop a point whose centre is outside the viewport, so that is wider than
/// the target by a point's radius.
Matrix4 set_viewport(const Geometry& view, Extent target, float point_size) {
    std::array<GLint, 2> largest{};
    glGetIntegerv(GL_MAX_VIEWPORT_DIMS, largest.data());
    const int radius = point_size > 1 ? static_cast<int>(std::ceil(point_size / 2)) : 0;
    const int margin = std::min({radius, (largest[0] - target.width) / 2, (largest[1] - target.height) / 2});
    const Extent viewport{target.width + 2 * margin, target.height + 2 * margin};
    glViewport(-margin, -margin, viewport.width, viewport.height);
    Matrix4 projection = projection_matrix(view, target);
    projection[0] *= static_cast<float>(target.width) / static_cast<float>(viewport.width);
    projection[5] *= static_cast<float>(target.height) / static_cast<float>(viewport.height);
    return projection;
}

void set_blend(Blend blend) {
    (blend == Blend::none ? glDisable : glEnable)(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, blend == Blend::add ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA, GL_ONE,
                        GL_ONE_MINUS_SRC_ALPHA);
    // What can be seen through hides nothing.
    glDepthMask(blend == Blend::none ? GL_TRUE : GL_FALSE);
}

}  // namespace

void delete_renderbuffer(unsigned name) { glDeleteRenderbuffers(1, &name); }

ShapePainter::ShapePainter() {
    glCreateVertexArrays(1, attributes_.out());
    glCreateFramebuffers(1, framebuffer_.out());
    glCreateRenderbuffers(1, depth_.out());
}

std::size_t ShapePainter::arrange(const Geometry& geometry) {
    view_ = {.camera = geometry.camera, .nearest = geometry.nearest};
    placed_.resize(geometry.shapes.size());
    runs_.clear();
    std::size_t end = 0;
    for (std::size_t i = 0; i < placed_.size(); ++i) {
        const Shape& shape = geometry.shapes[i];
        const Extent grid = shape.layout.extent;
        const bool is_mesh = shape.primitive == Primitive::mesh;
        // There is room for every element, so that a change of count allocates nothing.
        const auto place = [&](const void* data, Format format, std::size_t margin) {
            constexpr std::size_t alignment = 256;
            const std::size_t offset = (end + margin + alignment - 1) / alignment * alignment;
            end = offset + grid.count() * format.element_bytes() + margin;
            if (shape.count > 0) runs_.push_back({data, offset, shape.count * format.element_bytes()});
            return offset;
        };
        Placed& placed = placed_[i];
        placed.shape = shape;
        // A mesh's first and last rows fetch neighbours that are not there.
        placed.positions_offset = place(shape.positions, shape.layout.format, is_mesh ? shape.layout.pitch_bytes() : 0);
        placed.colors_offset.reset();
        if (shape.colors != nullptr) placed.colors_offset = place(shape.colors, shape.color_format, 0);
        if (is_mesh && placed.strip_grid != grid) {
            placed.strip = make_strip(grid);
            placed.strip_grid = grid;
        }
    }
    return end;
}

void ShapePainter::attach(const Texture& target) {
    const Extent extent = target.extent();
    if (extent != depth_extent_) {
        glNamedRenderbufferStorage(depth_.get(), GL_DEPTH_COMPONENT24, extent.width, extent.height);
        glNamedFramebufferRenderbuffer(framebuffer_.get(), GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth_.get());
        check("making a depth buffer");
        depth_extent_ = extent;
    }
    glNamedFramebufferTexture(framebuffer_.get(), GL_COLOR_ATTACHMENT0, target.name(), 0);
}

void ShapePainter::point_at(const Buffer& vertices, const Placed& placed) const {
    const unsigned array = attributes_.get();
    const auto feed = [&](unsigned location, std::size_t offset, Format format) {
        const GLint channels = format.encoding == Encoding::normalized_bgr ? GL_BGRA : format.channels;
        glEnableVertexArrayAttrib(array, location);
        glVertexArrayAttribFormat(array, location, channels, type_of(format.scalar),
                                  is_float(format.scalar) ? GL_FALSE : GL_TRUE, 0);
        glVertexArrayVertexBuffer(array, location, vertices.name(), static_cast<GLintptr>(offset),
                                  static_cast<GLsizei>(format.element_bytes()));
    };
    const Layout& layout = placed.shape.layout;
    const std::size_t first = placed.positions_offset;
    feed(position_location, first, layout.format);
    if (placed.colors_offset) {
        feed(color_location, *placed.colors_offset, placed.shape.color_format);
    } else {
        glDisableVertexArrayAttrib(array, color_location);
        glVertexAttrib4f(color_location, 1, 1, 1, 1);
    }
    const std::size_t step = layout.format.element_bytes();
    unsigned location = first_neighbour_location;
    for (const std::size_t offset :
         {first - step, first + step, first - layout.pitch_bytes(), first + layout.pitch_bytes()}) {
        if (placed.shape.primitive == Primitive::mesh) {
            feed(location++, offset, layout.format);
        } else {
            glDisableVertexArrayAttrib(array, location++);
        }
    }
}

void ShapePainter::draw_shape(const Placed& placed, Extent target) const {
    const Shape& shape = placed.shape;
    const bool is_mesh = shape.primitive == Primitive::mesh;
    const unsigned program = (is_mesh ? mesh_ : points_).name();
    const auto uniform = [&](const char* name) { return glGetUniformLocation(program, name); };
    glUseProgram(program);
    glUniformMatrix4fv(uniform("to_eye"), 1, GL_TRUE, to_eye_matrix(view_).data());
    glUniformMatrix4fv(uniform("projection"), 1, GL_TRUE,
                       set_viewport(view_, target, is_mesh ? 0 : shape.point_size).data());
    glUniform1i(uniform("opaque"), shape.blend == Blend::none ? 1 : 0);
    set_blend(shape.blend);
    if (is_mesh && placed.strip) {
        glUniform2i(uniform("grid"), shape.layout.extent.width, shape.layout.extent.height);
        glVertexArrayElementBuffer(attributes_.get(), placed.strip->name());
        glDrawElements(GL_TRIANGLE_STRIP, static_cast<GLsizei>(placed.strip->size_bytes() / sizeof(int)),
                       GL_UNSIGNED_INT, nullptr);
    } else {
        glUniform1f(uniform("point_size"), shape.point_size);
        glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(shape.count));
    }
}

void ShapePainter::draw(const Buffer& vertices, const Texture& target) {
    const SavedState saved;
    attach(target);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_.get());
    glDisable(GL_SCISSOR_TEST);
    glEnable(GL_PROGRAM_POINT_SIZE);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(GL_TRUE);
    constexpr float farthest = 1;
    glClearBufferfv(GL_DEPTH, 0, &farthest);
    glBindVertexArray(attributes_.get());
    for (const Placed& placed : placed_) {
        point_at(vertices, placed);
        draw_shape(placed, target.extent());
    }
}

}  // namespace easel::gl
