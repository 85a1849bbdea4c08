#pragma once

#include <string_view>

#include "easel/host_array.h"
#include "io/input.h"

namespace easel::io {

/// How stored pixels reach their upright places: the axes are swapped first, then mirrored.
struct Orientation {
    bool swap_axes = false;
    bool mirror_x = false;
    bool mirror_y = false;

    bool operator==(const Orientation&) const = default;
};

/// What the orientation tag of EXIF and TIFF says. Nothing unless it is from 1 to 8.
[[nodiscard]] std::optional<Orientation> orientation_of_tag(unsigned tag);

/// What an EXIF block says, with or without the `Exif` prefix that it has in a JPEG. Nothing if it has no valid tag.
[[nodiscard]] std::optional<Orientation> exif_orientation(std::string_view exif);

/// The layout of a picture that may yet be turned: as Input::layout_of, but it leaves `size` to `upright`.
[[nodiscard]] Layout stored_layout(const Input& input, const Shape& shape, Format format);

/// Turns a picture, or each slice of a volume. Throws Error if the result is not `size`.
[[nodiscard]] HostArray upright(const Input& input, HostArray stored, std::optional<Orientation> orientation);

}  // namespace easel::io
