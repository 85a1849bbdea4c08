#pragma once

#include <cstddef>

namespace easel {

/// A size in elements. Axes that are not used are 1.
struct Extent {
    int width = 0;
    int height = 1;
    int depth = 1;

    [[nodiscard]] constexpr std::size_t count() const {
        return static_cast<std::size_t>(width) * static_cast<std::size_t>(height) * static_cast<std::size_t>(depth);
    }
    friend constexpr bool operator==(const Extent&, const Extent&) = default;
};

}  // namespace easel
