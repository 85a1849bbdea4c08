#pragma once

#include <array>

#include "io/tiff_file.h"

namespace easel::io {

/// What the first page of a TIFF says of the whole, in its tags or in ImageJ's or OME's description.
struct TiffScale {
    std::array<double, 3> spacing{};  ///< Along the stored rows, the columns and the pages; 0 if it is not given.
    std::array<std::string, 3> units;
    /// How many there are of each; the pages run through them all.
    std::uint64_t channels = 1;
    std::uint64_t slices = 1;
    std::uint64_t times = 1;
};

[[nodiscard]] TiffScale read_tiff_scale(const TiffFile& file);

}  // namespace easel::io
