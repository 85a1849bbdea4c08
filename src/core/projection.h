#pragma once

#include "core/picture.h"

namespace easel {

/// By rows.
using Matrix4 = std::array<float, 16>;

/// The inverse of the camera's matrix, which is a rotation and a translation.
[[nodiscard]] Matrix4 to_eye_matrix(const Geometry& view);

/// A perspective with no far plane, upside down because the target's row 0 is its top.
[[nodiscard]] Matrix4 projection_matrix(const Geometry& view, Extent target);

}  // namespace easel
