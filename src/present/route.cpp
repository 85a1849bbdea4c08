#include "present/route.h"

#include <glad/gl.h>

namespace easel::present {

CopyRoute::CopyRoute(Destination destination) : destination_(destination) {}

CopyRoute::Staging CopyRoute::make_staging() const {
    const std::size_t vertex_bytes = destination_.vertices != nullptr ? destination_.vertices->size_bytes() : 0;
    return {gl::Buffer(pixel_bytes() + vertex_bytes, gl::Buffer::Memory::host)};
}

std::span<std::byte> CopyRoute::writable_staging() {
    next_.unpacked.wait();
    return next_.buffer.host_bytes();
}

std::array<std::span<std::byte>, 2> CopyRoute::all_staging() const {
    return {next_.buffer.host_bytes(), last_.buffer.host_bytes()};
}

void CopyRoute::finish() {
    destination_.texture.unpack(next_.buffer);
    if (const gl::Buffer* vertices = destination_.vertices) {
        glCopyNamedBufferSubData(next_.buffer.name(), vertices->name(), static_cast<GLintptr>(pixel_bytes()), 0,
                                 static_cast<GLsizeiptr>(vertices->size_bytes()));
    }
    next_.unpacked.place();
    std::swap(next_, last_);
}

}  // namespace easel::present
