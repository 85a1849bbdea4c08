#pragma once

#include "gl/buffer.h"
#include "interop/resource.h"

namespace easel::interop {

class BufferResource final : public Resource {
public:
    /// Makes a GL buffer of `count` elements, or borrows the one named and takes its size.
    BufferResource(std::optional<unsigned> borrowed, std::size_t count, std::size_t element_bytes, Sharing sharing);

    /// Its pointer is good only while it is mapped.
    [[nodiscard]] const detail::Linear& linear() const { return linear_; }

private:
    [[nodiscard]] unsigned name() const override { return name_; }
    void require_unchanged() const override;
    void attach(const Registration& registration) override { linear_.data = registration.memory().data(); }
    void detach() noexcept override { cudaDeviceSynchronize(); }
    void copy_to_cuda(void* staging, cudaStream_t stream) override;
    void copy_to_gl(void* staging, cudaStream_t stream) override;

    [[nodiscard]] std::size_t size_bytes() const { return linear_.count * linear_.element_bytes; }

    std::optional<gl::Buffer> owned_;
    unsigned name_ = 0;
    DeviceMemory copy_;
    detail::Linear linear_;
};

}  // namespace easel::interop
