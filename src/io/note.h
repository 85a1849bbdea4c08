#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace easel::io {

/// Names the note: as the keyword of a PNG's iTXt chunk, and as an EXR attribute. In a JPEG's comment and in the second
/// array of a `.npy`, it comes first, on a line of its own.
inline constexpr std::string_view note_key = "easel";
inline constexpr std::string_view note_heading = "easel\n";
/// A JPEG's comment holds little more.
inline constexpr std::size_t longest_note = 65000;

/// The note in a file that `encode` made, without reading the pixels. Empty if the file has none, and nothing if it is
/// not a PNG, JPEG, EXR or `.npy` at all. Throws Error if it cannot be opened.
[[nodiscard]] std::optional<std::string> read_note(const std::filesystem::path& file);

/// Whether a file that `encode` made, with a note, has lost its end. It reads no pixels.
[[nodiscard]] bool is_cut_short(const std::filesystem::path& file);

}  // namespace easel::io
