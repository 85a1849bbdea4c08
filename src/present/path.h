#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace easel::present {

enum class Path : std::uint8_t {
    automatic,  ///< The first of the others that works.
    surface,    ///< CUDA writes the mapped texture.
    pbo,        ///< CUDA writes a mapped pixel buffer, which GL unpacks.
    copy,       ///< Through a pixel buffer in host memory.
};

inline constexpr std::array<std::string_view, 4> path_names{"auto", "surface", "pbo", "copy"};

[[nodiscard]] constexpr std::string_view name_of(Path path) { return path_names[static_cast<std::size_t>(path)]; }

}  // namespace easel::present
