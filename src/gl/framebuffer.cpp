#include "gl/framebuffer.h"

#include <glad/gl.h>

#include "core/display.h"
#include "gl/context.h"

namespace easel::gl {

void delete_framebuffer(unsigned name) { glDeleteFramebuffers(1, &name); }

Framebuffer::Framebuffer(Extent extent) : color_(extent) {
    glCreateFramebuffers(1, name_.out());
    glNamedFramebufferTexture(name_.get(), GL_COLOR_ATTACHMENT0, color_.name(), 0);
    glBindFramebuffer(GL_FRAMEBUFFER, name_.get());
    check("making a framebuffer");
}

HostArray read_framebuffer(Extent extent) {
    HostArray bottom_up({extent, 2, rgba8});
    glReadPixels(0, 0, extent.width, extent.height, GL_RGBA, GL_UNSIGNED_BYTE, bottom_up.bytes().data());
    check("reading the framebuffer");
    HostArray pixels(bottom_up.layout());
    convert_for_display(bottom_up.bytes().data(), bottom_up.layout(), {.flip = true},
                        reinterpret_cast<std::uint32_t*>(pixels.bytes().data()));
    return pixels;
}

}  // namespace easel::gl
