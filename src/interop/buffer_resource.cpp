#include "interop/buffer_resource.h"

#include <glad/gl.h>

#include "core/fail.h"
#include "gl/context.h"

namespace easel::interop {
namespace {

std::size_t parameter(unsigned name, GLenum which) {
    if (glIsBuffer(name) == GL_FALSE) fail("{} is not the name of a buffer in this GL context", name);
    GLint64 value = 0;
    glGetNamedBufferParameteri64v(name, which, &value);
    return static_cast<std::size_t>(value);
}

}  // namespace

BufferResource::BufferResource(std::optional<unsigned> borrowed, std::size_t count, std::size_t element_bytes,
                               Sharing sharing)
    : Resource("buffer"), linear_{nullptr, count, element_bytes} {
    if (borrowed) {
        name_ = *borrowed;
        const std::size_t found = parameter(name_, GL_BUFFER_SIZE);
        if (found == 0 || found % element_bytes != 0) {
            fail("GL buffer {} has {} bytes; it needs one or more whole elements of {}", name_, found, element_bytes);
        }
        if ((parameter(name_, GL_BUFFER_STORAGE_FLAGS) & GL_DYNAMIC_STORAGE_BIT) == 0) {
            fail("GL buffer {} cannot be written; make it with glBufferData, or GL_DYNAMIC_STORAGE_BIT", name_);
        }
        linear_.count = found / element_bytes;
    } else {
        name_ = owned_.emplace(detail::bytes_for(count, element_bytes)).name();
        glClearNamedBufferData(name_, GL_R8UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE, nullptr);
        gl::check("clearing a buffer");
    }
    connect(sharing, "", size_bytes(), [&] { return Registration::of_buffer(name_, Access::read_write); });
    if (this->sharing() == Sharing::copy) {
        copy_ = DeviceMemory(size_bytes());
        linear_.data = copy_.data();
    }
}

void BufferResource::require_unchanged() const {
    if (const std::size_t now = parameter(name_, GL_BUFFER_SIZE); now != size_bytes()) {
        fail("GL buffer {} had {} bytes when it was shared, and now has {}; share it again", name_, size_bytes(), now);
    }
}

void BufferResource::copy_to_cuda(void* staging, cudaStream_t stream) {
    gl::forget_errors();
    glGetNamedBufferSubData(name_, 0, static_cast<GLsizeiptr>(size_bytes()), staging);
    gl::check("reading a buffer back");
    linear_.upload(staging, linear_.count, stream);
}

void BufferResource::copy_to_gl(void* staging, cudaStream_t stream) {
    linear_.read_back(staging, stream);
    gl::forget_errors();
    glNamedBufferSubData(name_, 0, static_cast<GLsizeiptr>(size_bytes()), staging);
    gl::check("uploading a buffer");
}

}  // namespace easel::interop
