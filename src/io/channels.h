#pragma once

// What the numbers of a file stand for.

#include <optional>

#include "easel/host_array.h"

namespace easel::io {

/// A file of numbers cannot say that its integers stand for 0..1, but the caller's format can.
[[nodiscard]] Encoding encoding_of(Format stored, const std::optional<Format>& wanted);

/// Whether the type has a value that is white.
[[nodiscard]] constexpr bool can_be_picture(Scalar scalar) {
    return scalar == Scalar::u8 || scalar == Scalar::u16 || is_float(scalar);
}

[[nodiscard]] constexpr Format picture_format(Scalar scalar) {
    return {scalar, 4, is_float(scalar) ? Encoding::plain : Encoding::normalized};
}

/// Grey, grey and alpha, RGB or RGBA, in `picture_format`.
[[nodiscard]] HostArray as_picture(HostArray samples);

}  // namespace easel::io
