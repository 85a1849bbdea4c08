#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "easel/format.h"

namespace easel {

/// An image, matrix or volume in host memory, with row 0 first.
class HostArray {
public:
    HostArray() = default;
    /// Starts at zero.
    explicit HostArray(const Layout& layout) : layout_(layout), bytes_(layout.size_bytes()) {}

    [[nodiscard]] const Layout& layout() const { return layout_; }
    [[nodiscard]] Extent extent() const { return layout_.extent; }
    [[nodiscard]] Format format() const { return layout_.format; }
    [[nodiscard]] std::span<std::byte> bytes() { return bytes_; }
    [[nodiscard]] std::span<const std::byte> bytes() const { return bytes_; }

    /// One stored number, not normalized. Throws Error outside the array.
    [[nodiscard]] double at(int x, int y = 0, int z = 0, int channel = 0) const;

    /// The same values in another format, rounded and clamped where it is narrower. Normalized formats count as 0..1.
    /// One channel widens to grey, a missing alpha is 1, and extra channels are dropped.
    [[nodiscard]] HostArray converted(Format format) const;

    /// Gives the same bytes another layout. Throws Error if it differs in size.
    void reshape(const Layout& layout);

private:
    Layout layout_;
    std::vector<std::byte> bytes_;
};

}  // namespace easel
