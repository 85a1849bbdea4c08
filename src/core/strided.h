#pragma once

#include <array>

#include "easel/view.h"

namespace easel {

/// As in "640x480 of r32f".
[[nodiscard]] std::string shape_text(const Layout& layout);

/// A view's bytes as equal runs, in the order that packs them.
struct Strided {
    /// Throws Error for a view that describes no memory: null, empty, misaligned or larger than any.
    [[nodiscard]] static Strided of(const View& view);

    const std::byte* data = nullptr;
    std::size_t run_bytes = 0;
    /// How many runs there are along each axis, the fastest first, and how far apart they lie.
    std::array<std::size_t, 4> counts{1, 1, 1, 1};
    std::array<std::ptrdiff_t, 4> steps_bytes{};

    [[nodiscard]] bool is_packed() const { return counts[0] == 1; }
    [[nodiscard]] std::size_t size_bytes() const { return run_bytes * counts[0] * counts[1] * counts[2] * counts[3]; }
    /// From the lowest byte to the highest.
    [[nodiscard]] std::span<const std::byte> reach() const;
    /// Packs host memory.
    void gather(std::byte* out) const;
};

}  // namespace easel
