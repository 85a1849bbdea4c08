#pragma once

#include <array>

#include "easel/view.h"

namespace easel {

/// As in "640x480 of r32f".
[[nodiscard]] std::string shape_text(const Layout& layout);

/// A view's bytes as equal runs, in the order that packs them.
struct Strided {
    static constexpr int most_axes = 8;

    /// The view, repeated along the axes of `batch`, of which the last is the fastest. Throws Error for one that
    /// describes no memory: null, empty, misaligned or larger than any.
    [[nodiscard]] static Strided of(const View& view, std::span<const BatchAxis> batch = {});

    const std::byte* data = nullptr;
    std::size_t run_bytes = 0;
    /// How many runs there are along each axis, the fastest first, and how far apart they lie.
    std::array<std::size_t, most_axes> counts{1, 1, 1, 1, 1, 1, 1, 1};
    std::array<std::ptrdiff_t, most_axes> steps_bytes{};
    /// With one, each run is a single stored number.
    Conversion conversion = Conversion::none;

    [[nodiscard]] bool is_packed() const { return counts[0] == 1 && conversion == Conversion::none; }
    [[nodiscard]] std::size_t runs() const;
    /// From the lowest byte to the highest.
    [[nodiscard]] std::span<const std::byte> reach() const;
    /// Packs host memory, and converts it.
    void gather(std::byte* out) const;
};

}  // namespace easel
