#include "io/tiff_page.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace easel::io {
namespace {

/// The strips or tiles of a page.
struct TiffBlocks {
    bool are_tiles;
    std::uint32_t width;
    std::uint32_t height;
    int planes;
    std::uint64_t row_bytes;
    std::uint64_t size_bytes;
};

TiffBlocks blocks_of(const TiffFile& file, const TiffPage& page) {
    TIFF* const tiff = file.get();
    const bool is_planar = file.tag<std::uint16_t>(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) == PLANARCONFIG_SEPARATE;
    const int planes = is_planar ? page.samples : 1;
    if (TIFFIsTiled(tiff) != 0) {
        return {true,
                file.tag<std::uint32_t>(TIFFTAG_TILEWIDTH, 0),
                file.tag<std::uint32_t>(TIFFTAG_TILELENGTH, 0),
                planes,
                TIFFTileRowSize64(tiff),
                TIFFTileSize64(tiff)};
    }
    const std::uint32_t rows = std::min(file.tag(TIFFTAG_ROWSPERSTRIP, page.height), page.height);
    return {false, page.width, rows, planes, TIFFScanlineSize64(tiff), TIFFStripSize64(tiff)};
}

/// The most bytes that one byte can unpack to, where there is such a bound.
std::optional<double> best_ratio(std::uint16_t compression) {
    switch (compression) {
        case COMPRESSION_NONE: return 1;
        case COMPRESSION_PACKBITS: return 64;
        case COMPRESSION_ADOBE_DEFLATE:
        case COMPRESSION_DEFLATE: return 1032;
        case COMPRESSION_LZW: return 4096;
        default: return std::nullopt;
    }
}

void check_blocks(const Input& input, const TiffFile& file, const TiffPage& page) {
    TIFF* const tiff = file.get();
    const auto compression = file.tag<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    // The wheel leaves out the library for JBIG, which is under the GPL.
    if (TIFFIsCODECConfigured(compression) == 0 || compression == COMPRESSION_JBIG)
        input.refuse("its TIFF compression, number {}, is not read; save it with Deflate or LZW", compression);
    const TiffBlocks blocks = blocks_of(file, page);
    if (blocks.width == 0 || blocks.height == 0 || blocks.size_bytes == 0) file.refuse_as_damaged();
    const std::string_view kind = blocks.are_tiles ? "tile" : "strip";
    // A small picture may lie in a tile of the usual size.
    if (blocks.size_bytes > std::max(input.options.limit_bytes, std::size_t{1} << 20U))
        input.refuse("each {} takes more than the limit of {} bytes", kind, input.options.limit_bytes);

    const std::uint32_t count = blocks.are_tiles ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
    double held = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
        const std::uint64_t start = TIFFGetStrileOffset(tiff, i);
        const std::uint64_t length = TIFFGetStrileByteCount(tiff, i);
        // In the old form of JPEG, a tag of its own may point to the data.
        if (compression == COMPRESSION_OJPEG) break;
        if (length == 0 || start >= input.bytes.size())
            input.refuse("it is cut short: {} {} of its {} is missing", kind, i + 1, count);
        held += static_cast<double>(std::min(length, input.bytes.size() - start));
    }
    const double needed = blocks.are_tiles ? static_cast<double>(blocks.size_bytes) * count
                                           : static_cast<double>(TIFFVStripSize64(tiff, page.height)) * blocks.planes;
    if (const std::optional<double> ratio = best_ratio(compression); ratio && held * *ratio < needed)
        input.refuse("it is cut short: {:.0f} bytes of data cannot hold {}x{} pixels", held, page.width, page.height);
}

/// Sample `index` of a row whose samples do not fill whole bytes. The high bits come first.
std::uint32_t packed_sample(const std::byte* row, std::size_t index, int bits) {
    std::uint32_t value = 0;
    for (std::size_t bit = index * bits; bit < (index + 1) * bits; ++bit)
        value = value << 1U | (std::to_integer<std::uint32_t>(row[bit / 8]) >> (7 - bit % 8) & 1U);
    return value;
}

/// Each of the `count` samples goes `step` samples after the one before.
void copy_row(const std::byte* from, std::size_t count, int bits, std::byte* to, std::size_t step) {
    const std::size_t size = (bits + 7) / 8;
    if (bits % 8 == 0 && step == 1) {
        std::memcpy(to, from, count * size);
        return;
    }
    for (std::size_t i = 0; i < count; ++i, to += step * size) {
        if (bits % 8 == 0) {
            std::memcpy(to, from + i * size, size);
        } else {
            const std::uint32_t value = packed_sample(from, i, bits);
            std::memcpy(to, &value, size);
        }
    }
}

}  // namespace

bool TiffPage::needs_conversion() const {
    return photometric != PHOTOMETRIC_MINISBLACK && photometric != PHOTOMETRIC_MINISWHITE &&
           photometric != PHOTOMETRIC_RGB;
}

TiffPage describe_page(const Input& input, const TiffFile& file) {
    TiffPage page;
    page.width = file.tag(TIFFTAG_IMAGEWIDTH, page.width);
    page.height = file.tag(TIFFTAG_IMAGELENGTH, page.height);
    page.samples = file.tag(TIFFTAG_SAMPLESPERPIXEL, page.samples);
    page.bits = file.tag(TIFFTAG_BITSPERSAMPLE, page.bits);
    page.sample_format = file.tag(TIFFTAG_SAMPLEFORMAT, page.sample_format);
    page.photometric = file.tag(TIFFTAG_PHOTOMETRIC, page.photometric);
    page.orientation = file.tag(TIFFTAG_ORIENTATION, page.orientation);
    std::uint16_t extras = 0;
    const std::uint16_t* kinds = nullptr;
    if (TIFFGetField(file.get(), TIFFTAG_EXTRASAMPLES, &extras, &kinds) != 0 && extras > 0) page.first_extra = kinds[0];
    if (file.tag<std::uint32_t>(TIFFTAG_IMAGEDEPTH, 1) > 1)
        input.refuse("it has a volume in one page, which is not read; save it with a page for each slice");
    check_blocks(input, file, page);
    return page;
}

Format page_format(const Input& input, const TiffFile& file, const TiffPage& page) {
    if (page.needs_conversion()) {
        TIFFRGBAImage converter{};
        if (std::array<char, 1024> reason{}; TIFFRGBAImageBegin(&converter, file.get(), 1, reason.data()) == 0)
            input.refuse("its kind of colour is not read at {} bits, so save it as grey or RGB; libtiff says: {}",
                         page.bits, reason.data());
        TIFFRGBAImageEnd(&converter);
        return rgba8;
    }
    using enum Scalar;
    const auto with_bits = [&](std::initializer_list<Scalar> scalars) -> std::optional<Scalar> {
        const auto* found = std::ranges::find(scalars, page.bits, [](Scalar each) { return 8 * size_bytes(each); });
        return found == scalars.end() ? std::nullopt : std::optional(*found);
    };
    std::optional<Scalar> scalar;
    std::string_view kind = "complex numbers";
    if (page.sample_format == SAMPLEFORMAT_UINT || page.sample_format == SAMPLEFORMAT_VOID) {
        kind = "unsigned integers";
        scalar = page.bits >= 1 && page.bits <= 16 ? (page.bits <= 8 ? u8 : u16) : with_bits({u32, u64});
    } else if (page.sample_format == SAMPLEFORMAT_INT) {
        kind = "signed integers";
        scalar = with_bits({i8, i16, i32, i64});
    } else if (page.sample_format == SAMPLEFORMAT_IEEEFP) {
        kind = "floats";
        scalar = with_bits({f16, f32, f64});
    }
    if (!scalar)
        input.refuse("it holds {} of {} bits; save it as integers or floats of 8, 16, 32 or 64", kind, page.bits);
    return {*scalar, page.samples};
}

void read_page(const TiffFile& file, const TiffPage& page, Format format, std::span<std::byte> to) {
    TIFF* const tiff = file.get();
    if (page.needs_conversion()) {
        // Asked for the file's own orientation, it turns nothing.
        auto* const pixels = reinterpret_cast<std::uint32_t*>(to.data());
        if (TIFFReadRGBAImageOriented(tiff, page.width, page.height, pixels, page.orientation, 1) == 0)
            file.refuse_as_damaged();
        return;
    }
    const TiffBlocks blocks = blocks_of(file, page);
    std::vector<std::byte> block(blocks.size_bytes);
    const auto read_block = blocks.are_tiles ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
    // Blocks are numbered across, then down, then by plane.
    std::uint32_t index = 0;
    for (int plane = 0; plane < blocks.planes; ++plane) {
        for (std::size_t top = 0; top < page.height; top += blocks.height) {
            for (std::size_t left = 0; left < page.width; left += blocks.width) {
                const std::size_t rows = std::min<std::size_t>(blocks.height, page.height - top);
                const std::size_t columns = std::min<std::size_t>(blocks.width, page.width - left);
                if (std::cmp_less(read_block(tiff, index++, block.data(), std::ssize(block)), rows * blocks.row_bytes))
                    file.refuse_as_damaged();
                for (std::size_t row = 0; row < rows; ++row) {
                    const std::size_t first = ((top + row) * page.width + left) * page.samples + plane;
                    copy_row(&block[row * blocks.row_bytes], columns * page.samples / blocks.planes, page.bits,
                             &to[first * size_bytes(format.scalar)], blocks.planes);
                }
            }
        }
    }
}

}  // namespace easel::io
