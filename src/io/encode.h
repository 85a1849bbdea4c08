#pragma once

// Each encoder returns a whole file, and throws Error for an array that the format cannot hold. Any thread may call
// them. A `note` is text that the file carries beside its pixels, for read_note to find.

#include <filesystem>
#include <optional>
#include <string>

#include "core/array_view.h"

namespace easel::io {

enum class FileType : std::uint8_t { png, jpeg, exr, npy };

/// By the extension, in any case.
[[nodiscard]] std::optional<FileType> file_type_of(const std::filesystem::path& path);
/// Throws what the encoder would, so that a caller can refuse before it makes the array.
void check_fits(FileType type, const Layout& layout);
/// A JPEG gets a quality of 95.
[[nodiscard]] std::string encode(FileType type, ArrayView array, std::string_view note = {});

/// The note follows as a second array, of bytes.
[[nodiscard]] std::string encode_npy(ArrayView array, std::string_view note = {});
[[nodiscard]] std::string encode_png(ArrayView array, std::string_view note = {});
/// Halves, floats and 32-bit unsigned numbers keep their type; narrower integers become floats. One channel is Y.
[[nodiscard]] std::string encode_exr(ArrayView array, std::string_view note = {});

/// From 8-bit grey, RGB, RGBA or BGRA, which is read in place; alpha is dropped. `quality` is 1 to 100, and below 90
/// colour is kept at half the resolution.
[[nodiscard]] std::string encode_jpeg(ArrayView array, int quality, std::string_view note = {});

}  // namespace easel::io
