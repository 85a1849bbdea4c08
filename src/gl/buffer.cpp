#include "gl/buffer.h"

#include <glad/gl.h>

#include "core/fail.h"
#include "gl/context.h"

namespace easel::gl {

void delete_buffer(unsigned name) { glDeleteBuffers(1, &name); }
void delete_fence(void* fence) { glDeleteSync(static_cast<GLsync>(fence)); }

Buffer::Buffer(std::size_t size_bytes, Memory memory) : size_bytes_(size_bytes) {
    if (size_bytes == 0) fail("a GL buffer cannot be empty");
    const auto size = static_cast<GLsizeiptr>(size_bytes);
    glCreateBuffers(1, name_.out());
    if (memory == Memory::host) {
        constexpr GLbitfield access = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
        glNamedBufferStorage(name(), size, nullptr, access | GL_CLIENT_STORAGE_BIT);
        mapped_ = {static_cast<std::byte*>(glMapNamedBufferRange(name(), 0, size, access)), size_bytes};
    } else {
        glNamedBufferData(name(), size, nullptr, GL_DYNAMIC_COPY);
    }
    check(fmt::format("making a GL buffer of {} bytes", size_bytes));
}

void Fence::place() { *fence_.out() = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0); }

void Fence::wait() {
    if (!fence_) return;
    constexpr GLuint64 second_ns = 1'000'000'000;
    auto* const sync = static_cast<GLsync>(fence_.get());
    while (glClientWaitSync(sync, GL_SYNC_FLUSH_COMMANDS_BIT, second_ns) == GL_TIMEOUT_EXPIRED) continue;
    fence_.reset();
}

}  // namespace easel::gl
