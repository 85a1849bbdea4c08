#pragma once

#include "easel/extent.h"
#include "gl/program.h"

namespace easel::gl {

void delete_vertex_array(unsigned name);

/// Framebuffer pixels, from the bottom left.
struct Rectangle {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;
};

/// The largest rectangle with the picture's proportions, centred in `area`. A picture that nearly fills the area
/// keeps its own size, so that its pixels stay exact.
[[nodiscard]] Rectangle fit(Extent picture, Rectangle area);

/// Draws 2D textures into the bound framebuffer, row 0 at the top.
class Painter {
public:
    Painter();
    /// Changes the viewport, and leaves no program, vertex array or texture bound.
    void draw(unsigned texture, Rectangle where) const;

private:
    Program program_{"picture"};
    detail::Handle<unsigned, delete_vertex_array> vertices_;
};

}  // namespace easel::gl
