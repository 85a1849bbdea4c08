#pragma once

// Each returns a whole file, and throws Error for an array that the format cannot hold. Any thread may call them.

#include <string>

#include "core/array_view.h"

namespace easel::io {

[[nodiscard]] std::string encode_npy(ArrayView array);
[[nodiscard]] std::string encode_png(ArrayView array);

/// From 8-bit grey, RGB, RGBA or BGRA, which is read in place; alpha is dropped. `quality` is 1 to 100, and below 90
/// colour is kept at half the resolution.
[[nodiscard]] std::string encode_jpeg(ArrayView array, int quality);

}  // namespace easel::io
