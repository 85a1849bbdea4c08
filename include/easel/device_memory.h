#pragma once

#include <cstddef>

#include "easel/stream.h"

namespace easel {

/// Linear memory on the current device. Its contents start undefined.
class DeviceMemory {
public:
    DeviceMemory() = default;
    explicit DeviceMemory(std::size_t size_bytes);

    [[nodiscard]] void* data() const { return data_.get(); }
    [[nodiscard]] std::size_t size_bytes() const { return data_ ? size_bytes_ : 0; }

private:
    detail::Handle<void*, cudaFree> data_;
    std::size_t size_bytes_ = 0;
};

}  // namespace easel
