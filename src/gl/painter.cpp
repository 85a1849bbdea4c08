#include "gl/painter.h"

#include <glad/gl.h>

#include <algorithm>
#include <cmath>

namespace easel::gl {

void delete_vertex_array(unsigned name) { glDeleteVertexArrays(1, &name); }

Rectangle fit(Extent picture, Rectangle area) {
    double scale =
        std::min(static_cast<double>(area.width) / picture.width, static_cast<double>(area.height) / picture.height);
    if (scale > 1 && std::min(area.width - picture.width, area.height - picture.height) < 16) scale = 1;
    const int width = std::max(1, static_cast<int>(std::lround(picture.width * scale)));
    const int height = std::max(1, static_cast<int>(std::lround(picture.height * scale)));
    return {area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height};
}

Painter::Painter() { glCreateVertexArrays(1, vertices_.out()); }

void Painter::draw(unsigned texture, Rectangle where) const {
    glViewport(where.x, where.y, where.width, where.height);
    glUseProgram(program_.name());
    glBindVertexArray(vertices_.get());
    glBindTextureUnit(0, texture);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    // A program that is deleted while in use lingers, and ImGui would then try to restore it.
    glBindTextureUnit(0, 0);
    glBindVertexArray(0);
    glUseProgram(0);
}

}  // namespace easel::gl
