#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "easel/extent.h"

namespace easel {

/// The type of one channel.
enum class Scalar : std::uint8_t { i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64 };

/// What a format's stored numbers mean.
enum class Encoding : std::uint8_t {
    plain,           ///< Themselves.
    normalized,      ///< Unsigned integers that stand for 0..1.
    normalized_bgr,  ///< The same, with blue stored first.
};

[[nodiscard]] constexpr std::size_t size_bytes(Scalar scalar) {
    switch (scalar) {
        case Scalar::i8:
        case Scalar::u8: return 1;
        case Scalar::i16:
        case Scalar::u16:
        case Scalar::f16: return 2;
        case Scalar::i32:
        case Scalar::u32:
        case Scalar::f32: return 4;
        default: return 8;
    }
}

[[nodiscard]] constexpr bool is_float(Scalar scalar) { return scalar >= Scalar::f16; }

/// The type of one element: a pixel, a voxel or a matrix entry.
struct Format {
    Scalar scalar = Scalar::u8;
    int channels = 4;
    Encoding encoding = Encoding::plain;

    /// Reads a name such as `rgba8`, `r32f` or `rg16u`. Throws Error for any other text.
    [[nodiscard]] static Format parse(std::string_view name);
    [[nodiscard]] std::string name() const;
    [[nodiscard]] constexpr std::size_t element_bytes() const {
        return size_bytes(scalar) * static_cast<std::size_t>(channels);
    }
    friend constexpr bool operator==(const Format&, const Format&) = default;
};

inline constexpr Format rgba8{Scalar::u8, 4, Encoding::normalized};

/// Packed elements in one to three dimensions, x fastest.
struct Layout {
    Extent extent;
    int dimensions = 2;
    Format format;

    [[nodiscard]] constexpr std::size_t pitch_bytes() const {
        return static_cast<std::size_t>(extent.width) * format.element_bytes();
    }
    [[nodiscard]] constexpr std::size_t size_bytes() const { return extent.count() * format.element_bytes(); }
    friend constexpr bool operator==(const Layout&, const Layout&) = default;
};

}  // namespace easel
