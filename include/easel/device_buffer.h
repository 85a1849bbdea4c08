#pragma once

#include <span>
#include <type_traits>
#include <vector>

#include "easel/detail/linear.h"
#include "easel/device_memory.h"

namespace easel {

/// Borrowed elements in linear device memory. Buffers convert to it; for other memory write `{pointer, count}`.
template <class T>
struct DeviceSpan {
    T* data = nullptr;
    std::size_t size = 0;
};

/// Elements of T in linear memory on the current device. They start as zero bytes. It may be empty.
template <class T>
class DeviceBuffer {
    static_assert(!std::is_const_v<T> && std::is_standard_layout_v<T> && std::is_trivially_destructible_v<T>,
                  "a buffer's elements are copied as bytes");

public:
    DeviceBuffer() = default;
    /// Blocks.
    explicit DeviceBuffer(std::size_t size) : memory_(detail::zeroed_memory(detail::bytes_for(size, sizeof(T)))) {}

    [[nodiscard]] T* data() { return static_cast<T*>(memory_.data()); }
    [[nodiscard]] const T* data() const { return static_cast<const T*>(memory_.data()); }
    [[nodiscard]] std::size_t size() const { return memory_.size_bytes() / sizeof(T); }
    operator DeviceSpan<T>() { return {data(), size()}; }
    operator DeviceSpan<const T>() const { return {data(), size()}; }

    /// Queues setting every byte to zero.
    void clear(cudaStream_t stream) { linear().clear(stream); }
    /// Replaces all the elements. Blocks.
    void upload(std::span<const T> values, cudaStream_t stream) {
        linear().upload(values.data(), values.size(), stream);
    }
    /// Blocks.
    [[nodiscard]] std::vector<T> read_back(cudaStream_t stream) const {
        std::vector<T> values(size());
        linear().read_back(values.data(), stream);
        return values;
    }

private:
    [[nodiscard]] detail::Linear linear() const { return {memory_.data(), size(), sizeof(T)}; }

    DeviceMemory memory_;
};

}  // namespace easel
