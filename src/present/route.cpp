#include "present/route.h"

#include <glad/gl.h>

namespace easel::present {

CopyRoute::CopyRoute(Destination destination)
    : destination_(destination),
      staging_(pixel_bytes() + (destination.vertices != nullptr ? destination.vertices->size_bytes() : 0),
               gl::Buffer::Memory::host) {}

void CopyRoute::finish() {
    destination_.texture.unpack(staging_);
    if (const gl::Buffer* vertices = destination_.vertices) {
        glCopyNamedBufferSubData(staging_.name(), vertices->name(), static_cast<GLintptr>(pixel_bytes()), 0,
                                 static_cast<GLsizeiptr>(vertices->size_bytes()));
    }
    unpacked_.place();
}

}  // namespace easel::present
