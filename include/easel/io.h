#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "easel/host_array.h"

namespace easel {

/// What a file does not say about itself.
struct ReadOptions {
    /// A raw file's element type, over the one in its name. A normalized format also makes the 8- or 16-bit unsigned
    /// values of a `.npy`, NRRD or TIFF file stand for 0..1, and one with colours makes a grey TIFF a picture. Nothing
    /// is converted: see HostArray::converted.
    std::optional<Format> format;
    /// A raw file's shape, over the one in its name. Other files must agree with it, and it settles whether an array's
    /// last axis is its channels.
    std::optional<Extent> size;
    /// How many axes `size` has, or 0 to tell from its sides.
    int dimensions = 0;
    /// What separates a table's cells. A space stands for any run of spaces and tabs.
    std::optional<char> delimiter;
    /// How many lines come before a table's numbers. If set, no other row is dropped as a header.
    std::optional<int> skip_rows;
    /// How many columns come before a table's numbers. If set, no other leading column is dropped as labels.
    std::optional<int> skip_columns;
    /// The most that the file, its unpacked contents and the array may each take.
    std::size_t limit_bytes = std::size_t{4} << 30U;
};

struct ReadResult {
    HostArray array;
    /// Whether the file was a picture or a video.
    bool is_image = false;
    /// What was guessed, dropped or made NaN, to be shown to the user. Each names the file.
    std::vector<std::string> notes;
    /// Whether a still picture held one grey channel and no alpha, which `array` repeats in red, green and blue.
    bool is_grey = false;
    /// The distance between neighbouring elements along each axis, x first. Empty if the file does not say.
    std::vector<double> spacing;
    /// The unit of each `spacing`, such as `mm`, or an empty text.
    std::vector<std::string> units;
};

/// Reads a file in its own type, with row 0 first. Its content decides how, where it can. Throws Error.
///  - PNG, JPEG, WebP, BMP, TGA, PPM, PGM and PBM give `rgba8` or `rgba16`, and EXR `rgba32f`. No gamma is applied.
///  - `.npy`, NRRD and raw files give their element type. So does a TIFF, whose pages are the slices of a volume.
///  - `file.npz:name` gives one array of an archive. The name may be left out if there is no other.
///  - `slice_%03d.png` gives a volume, with a slice from each file that is numbered so.
///  - Tables (CSV, TSV) and Matrix Market files give doubles.
/// Any of them may be packed with gzip or bzip2. A video or a GIF gives its first frame, by way of ffmpeg.
[[nodiscard]] ReadResult read_array(const std::filesystem::path& path, const ReadOptions& options = {});

/// Saves `array` as the extension says. The file appears whole or not at all. Throws Error.
///  - `.npy`: any array, in its own type, with shape ([depth,] [height,] width [, channels]).
///  - `.png`: 2D arrays of one to four 8- or 16-bit unsigned channels.
///  - `.jpg`: 2D arrays of one, three or four 8-bit channels; alpha is dropped.
///  - `.exr`: 2D arrays of one to four channels of halves, floats, `uint32` or 8- or 16-bit integers.
void write_array(const std::filesystem::path& path, const HostArray& array);

}  // namespace easel
