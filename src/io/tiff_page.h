#pragma once

#include <span>

#include "io/tiff_file.h"

namespace easel::io {

/// One page of a TIFF, as it is stored.
struct TiffPage {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint16_t samples = 1;  ///< In a pixel.
    std::uint16_t bits = 1;     ///< In a sample.
    std::uint16_t sample_format = SAMPLEFORMAT_UINT;
    std::uint16_t photometric = PHOTOMETRIC_MINISBLACK;
    std::uint16_t orientation = ORIENTATION_TOPLEFT;
    std::uint16_t first_extra = EXTRASAMPLE_UNSPECIFIED;  ///< What the sample after the colours is.

    /// Whether libtiff must turn it into `rgba8`: a palette, YCbCr, CMYK, Lab and so on.
    [[nodiscard]] bool needs_conversion() const;
    bool operator==(const TiffPage&) const = default;
};

// These are about the file's present page, and throw Error.

/// It also refuses a page that is larger than its data could hold, or whose tiles are past the limit.
[[nodiscard]] TiffPage describe_page(const Input& input, const TiffFile& file);

/// The element that read_page gives: all the samples of a pixel, each in whole bytes.
[[nodiscard]] Format page_format(const Input& input, const TiffFile& file, const TiffPage& page);

/// Fills `to` with packed elements, in the order of the stored rows.
void read_page(const TiffFile& file, const TiffPage& page, Format format, std::span<std::byte> to);

}  // namespace easel::io
