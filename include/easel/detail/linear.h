#pragma once

// The untyped linear memory under the typed buffers. Not part of the stable interface.

#include "easel/device_memory.h"

namespace easel::detail {

/// Throws Error if the product is too large to be a size.
[[nodiscard]] std::size_t bytes_for(std::size_t count, std::size_t element_bytes);
[[nodiscard]] DeviceMemory zeroed_memory(std::size_t size_bytes);
void wait_for(cudaStream_t stream);

/// Device memory that something else owns. Counts are in elements.
struct Linear {
    void* data = nullptr;
    std::size_t count = 0;
    std::size_t element_bytes = 1;

    void clear(cudaStream_t stream) const;
    void upload(const void* source, std::size_t source_count, cudaStream_t stream) const;
    void read_back(void* target, cudaStream_t stream) const;
    void copy_from(const void* source, std::size_t source_count, cudaStream_t stream) const;
    void copy_to(void* target, std::size_t target_count, cudaStream_t stream) const;
};

}  // namespace easel::detail
