#pragma once

#include <algorithm>
#include <span>

#include "easel/host_array.h"

namespace easel {

/// Packed elements in host memory that someone else owns.
struct ArrayView {
    ArrayView() = default;
    ArrayView(const void* data, const Layout& shape)
        : bytes(static_cast<const std::byte*>(data), shape.size_bytes()), layout(shape) {}
    ArrayView(const HostArray& array) : bytes(array.bytes()), layout(array.layout()) {}

    [[nodiscard]] HostArray copy() const {
        HostArray array(layout);
        std::ranges::copy(bytes, array.bytes().begin());
        return array;
    }

    std::span<const std::byte> bytes;
    Layout layout;
};

}  // namespace easel
