#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "easel/detail/handle.h"

namespace easel::gl {

void delete_buffer(unsigned name);
void delete_fence(void* fence);

/// A GL buffer of fixed size: a pixel or vertex buffer.
class Buffer {
public:
    enum class Memory : std::uint8_t {
        device,
        host,  ///< Stays mapped for writing, and GL sees the writes.
    };

    explicit Buffer(std::size_t size_bytes, Memory memory = Memory::device);

    [[nodiscard]] unsigned name() const { return name_.get(); }
    [[nodiscard]] std::size_t size_bytes() const { return size_bytes_; }
    /// The mapping of a Memory::host buffer; empty for any other.
    [[nodiscard]] std::span<std::byte> host_bytes() const { return mapped_; }

private:
    detail::Handle<unsigned, delete_buffer> name_;
    std::size_t size_bytes_;
    std::span<std::byte> mapped_;
};

/// A point in GL's command stream.
class Fence {
public:
    void place();
    /// Blocks until GL has passed the point, if one was placed.
    void wait();

private:
    detail::Handle<void*, delete_fence> fence_;
};

}  // namespace easel::gl
