#include <tiffio.h>

#include <cstring>
#include <functional>

#include "core/numbers.h"
#include "io/reading.h"

namespace easel::tests {
namespace {

struct TiffSample {
    Extent size{3, 2};  ///< Its depth is the pages.
    Scalar scalar = Scalar::u8;
    int samples = 1;
    int photometric = PHOTOMETRIC_MINISBLACK;
    bool is_planar = false;
    bool is_tiled = false;
    int compression = COMPRESSION_NONE;
    std::string mode = "w";
    std::function<void(TIFF*, int page)> add_tags = [](TIFF*, int) {};

    /// Every sample, in order. They count up.
    [[nodiscard]] Values values() const {
        Values all(size.count() * samples);
        for (std::size_t i = 0; i < all.size(); ++i) all[i] = static_cast<double>(i % 101);
        return all;
    }
};

void write_tiff_page(TIFF* tiff, const TiffSample& sample, int page) {
    const auto [width, height, depth] = sample.size;
    const std::size_t size = size_bytes(sample.scalar);
    const int across = sample.is_tiled ? 16 : width;
    const int down = sample.is_tiled ? 16 : 3;
    const int planes = sample.is_planar ? sample.samples : 1;
    const int together = sample.samples / planes;
    const Values values = sample.values();
    for (int plane = 0, index = 0; plane < planes; ++plane) {
        for (int top = 0; top < height; top += down) {
            for (int left = 0; left < width; left += across, ++index) {
                const int count = across * (sample.is_tiled ? down : std::min(down, height - top)) * together;
                std::vector<std::byte> block(count * size);
                for (int i = 0; i < count; ++i) {
                    const int x = left + i / together % across;
                    const int y = top + i / together / across;
                    if (x >= width || y >= height) continue;
                    store_scalar(&block[i * size], sample.scalar,
                                 values[((page * height + y) * width + x) * sample.samples + plane + i % together]);
                }
                (sample.is_tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(tiff, index, block.data(),
                                                                                 std::ssize(block));
            }
        }
    }
}

std::string tiff_bytes(const TiffSample& sample) {
    const TemporaryFolder folder;
    TIFF* tiff = TIFFOpen((folder / "a.tif").c_str(), sample.mode.c_str());
    const int integer_format = range_of(sample.scalar).lowest < 0 ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT;
    for (int page = 0; page < sample.size.depth; ++page) {
        const auto set = [&](std::uint32_t tag, int value) { TIFFSetField(tiff, tag, value); };
        set(TIFFTAG_IMAGEWIDTH, sample.size.width);
        set(TIFFTAG_IMAGELENGTH, sample.size.height);
        set(TIFFTAG_SAMPLESPERPIXEL, sample.samples);
        set(TIFFTAG_BITSPERSAMPLE, static_cast<int>(8 * size_bytes(sample.scalar)));
        set(TIFFTAG_SAMPLEFORMAT, is_float(sample.scalar) ? SAMPLEFORMAT_IEEEFP : integer_format);
        set(TIFFTAG_PHOTOMETRIC, sample.photometric);
        set(TIFFTAG_PLANARCONFIG, sample.is_planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
        set(TIFFTAG_COMPRESSION, sample.compression);
        if (sample.is_tiled) set(TIFFTAG_TILEWIDTH, 16);
        set(sample.is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, sample.is_tiled ? 16 : 3);
        sample.add_tags(tiff, page);
        write_tiff_page(tiff, sample, page);
        TIFFWriteDirectory(tiff);
    }
    TIFFClose(tiff);
    return read_file(folder / "a.tif");
}

/// Gives a tag of the first page of a little-endian file another value.
std::string with_tiff_tag(std::string file, std::uint16_t tag, std::uint32_t value) {
    std::uint32_t at = 0;
    std::memcpy(&at, &file[4], sizeof at);
    for (at += 2; std::memcmp(&file.at(at), &tag, sizeof tag) != 0;) at += 12;
    file[at + 2] = TIFF_LONG;
    std::memcpy(&file[at + 8], &value, sizeof value);
    return file;
}

TEST(Tiff, NumbersSurviveEveryWayOfStoringThem) {
    check_seeded([] {
        const TiffSample sample{
            .size = {pick(1, 35), pick(1, 19), pick(1, 3)},
            .scalar = static_cast<Scalar>(pick(0, 10)),
            .samples = pick(1, 4),
            .is_planar = pick(0, 1) == 1,
            .is_tiled = pick(0, 1) == 1,
            .compression = std::array{COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE}[pick(0, 2)],
            .mode = std::array{"wl", "wb", "wl8", "wb8"}[pick(0, 3)]};
        const ReadResult result = read_bytes(tiff_bytes(sample));
        const Layout expected{sample.size, sample.size.depth > 1 ? 3 : 2, {sample.scalar, sample.samples}};
        RC_ASSERT(result.array.layout() == expected);
        RC_ASSERT(values_of(result.array) == sample.values());
        RC_ASSERT(!result.is_image && result.notes.empty());
    });
}

TEST(Tiff, ColourAndPalettesArePictures) {
    const ReadResult colour =
        read_bytes(tiff_bytes({.size = {2, 1}, .scalar = Scalar::u16, .samples = 3, .photometric = PHOTOMETRIC_RGB}));
    EXPECT_TRUE(colour.is_image);
    EXPECT_EQ(layout_of(colour), "2x1 rgba16");
    EXPECT_EQ(values_of(colour.array), (Values{0, 1, 2, 65535, 3, 4, 5, 65535}));

    const auto palette = [](TIFF* tiff, int) {
        std::array<std::uint16_t, 256> red{65535, 0};
        std::array<std::uint16_t, 256> others{0, 257 * 9};
        TIFFSetField(tiff, TIFFTAG_COLORMAP, red.data(), others.data(), others.data());
    };
    EXPECT_EQ(
        values_of(
            read_bytes(tiff_bytes({.size = {1, 2}, .photometric = PHOTOMETRIC_PALETTE, .add_tags = palette})).array),
        (Values{255, 0, 0, 255, 0, 9, 9, 255}));
}

TEST(Tiff, GreyIsAPictureOnlyWithAlphaOrIfColoursAreWanted) {
    const std::string file = tiff_bytes({.size = {2, 1}, .photometric = PHOTOMETRIC_MINISWHITE});
    EXPECT_EQ(values_of(read_bytes(file).array), (Values{0, 1}));
    EXPECT_NOTE("shows 0 as white", read_bytes(file));
    const ReadResult picture = read_bytes(file, {.format = Format::parse("rgba32f")});
    EXPECT_TRUE(picture.is_grey);
    EXPECT_EQ(values_of(picture.array), (Values{255, 255, 255, 255, 254, 254, 254, 255}));

    const auto alpha = [](TIFF* tiff, int) {
        const std::uint16_t kind = EXTRASAMPLE_UNASSALPHA;
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &kind);
    };
    EXPECT_EQ(values_of(read_bytes(tiff_bytes({.size = {2, 1}, .samples = 2, .add_tags = alpha})).array),
              (Values{0, 0, 0, 1, 2, 2, 2, 3}));
}

TEST(Tiff, SamplesOfAFewBitsAreUnpacked) {
    // The row's bytes are 0, 1 and 2.
    const std::string file = with_tiff_tag(tiff_bytes({.size = {3, 1}}), TIFFTAG_BITSPERSAMPLE, 12);
    const ReadResult result = read_bytes(with_tiff_tag(file, TIFFTAG_IMAGEWIDTH, 2));
    EXPECT_EQ(layout_of(result), "2x1 r16u");
    EXPECT_EQ(values_of(result.array), (Values{0x000, 0x102}));
}

TEST(Tiff, ManyBandsBecomeSlices) {
    const ReadResult result = read_bytes(tiff_bytes({.size = {2, 1}, .samples = 5}));
    EXPECT_EQ(layout_of(result), "2x1x5 r8u");
    EXPECT_EQ(values_of(result.array), (Values{0, 5, 1, 6, 2, 7, 3, 8, 4, 9}));
    EXPECT_NOTE("slices of a volume", result);
}

TEST(Tiff, AStackIsTurnedUprightWithItsSpacing) {
    const auto tags = [](TIFF* tiff, int) {
        TIFFSetField(tiff, TIFFTAG_ORIENTATION, ORIENTATION_LEFTTOP);
        TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, "ImageJ=1.54\nimages=2\nslices=2\nunit=\\u00B5m\nspacing=3\n");
        TIFFSetField(tiff, TIFFTAG_XRESOLUTION, 2.0);
        TIFFSetField(tiff, TIFFTAG_YRESOLUTION, 4.0);
    };
    const ReadResult result = read_bytes(tiff_bytes({.size = {3, 2, 2}, .add_tags = tags}));
    EXPECT_EQ(layout_of(result), "2x3x2 r8u");
    EXPECT_EQ(values_of(result.array), (Values{0, 3, 1, 4, 2, 5, 6, 9, 7, 10, 8, 11}));
    EXPECT_EQ(result.spacing, (Values{0.25, 0.5, 3}));
    EXPECT_EQ(result.units, std::vector<std::string>(3, "µm"));
}

TEST(Tiff, PagesThatAreNoSlicesAreLeftOutOrNoted) {
    const auto with_second = [](std::uint32_t tag, int value) {
        const auto tags = [=](TIFF* tiff, int page) {
            if (page == 1) TIFFSetField(tiff, tag, value);
        };
        return read_bytes(tiff_bytes({.size = {1, 1, 3}, .add_tags = tags}));
    };
    EXPECT_EQ(values_of(with_second(TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE).array), (Values{0, 2}));
    const ReadResult unlike = with_second(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_INT);
    EXPECT_EQ(layout_of(unlike), "1x1 r8u");
    EXPECT_NOTE("page 2 has another size or type", unlike);

    const auto ome = [](TIFF* tiff, int) {
        TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, R"(<OME><Pixels ID="0" SizeC="2" SizeZ="2" SizeT="1"></OME>)");
    };
    EXPECT_NOTE("2 channel(s) of 2 slice(s)", read_bytes(tiff_bytes({.size = {1, 1, 4}, .add_tags = ome})));
    EXPECT_NOTE("counts 4 images", read_bytes(tiff_bytes({.add_tags = ome})));
}

TEST(Tiff, BadFilesAreRefusedWithoutPrinting) {
    const std::string file = tiff_bytes({.size = {3, 2, 2}});
    const std::string packed = tiff_bytes({.compression = COMPRESSION_LZW});
    testing::internal::CaptureStderr();
    EXPECT_FAILS_WITH("damaged or cut short", read_bytes(file.substr(0, file.size() - 40)));
    EXPECT_FAILS_WITH(
        "more than the limit of 9000 bytes",
        read_bytes(tiff_bytes({.size = {99, 99}, .compression = COMPRESSION_LZW}), {.limit_bytes = 9000}));
    EXPECT_FAILS_WITH("cannot hold 1000000000x2 pixels",
                      read_bytes(with_tiff_tag(packed, TIFFTAG_IMAGEWIDTH, 1'000'000'000)));
    EXPECT_FAILS_WITH("compression, number 999", read_bytes(with_tiff_tag(file, TIFFTAG_COMPRESSION, 999)));
    EXPECT_FAILS_WITH("number 34661", read_bytes(with_tiff_tag(file, TIFFTAG_COMPRESSION, COMPRESSION_JBIG)));
    EXPECT_FAILS_WITH("floats of 8 bits", read_bytes(with_tiff_tag(tiff_bytes({}), TIFFTAG_SAMPLEFORMAT, 3)));
    EXPECT_FAILS_WITH("`size` is 3x2", read_bytes(file, {.size = Extent{3, 2}}));
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
    check_survives_damage(tiff_bytes({.size = {5, 4, 2}, .samples = 3, .photometric = PHOTOMETRIC_RGB}));
    check_survives_damage(tiff_bytes({.is_tiled = true, .compression = COMPRESSION_LZW}));
}

}  // namespace
}  // namespace easel::tests
