#include <webp/encode.h>

#include "easel/detail/handle.h"
#include "io/reading.h"

namespace easel::tests {
namespace {

using namespace std::string_literals;

std::string little_endian(std::int64_t value, std::size_t size) {
    return {reinterpret_cast<const char*>(&value), size};
}

Values opaque_greys(const Values& levels, double full = 255) {
    Values values;
    for (const double level : levels) values.insert(values.end(), {level, level, level, full});
    return values;
}

/// Checks the pixels, and that the file is an error wherever it is cut after its signature.
void check_picture(const std::string& file, std::string_view name, std::string_view layout, const Values& values,
                   std::size_t spare_bytes = 0) {
    SCOPED_TRACE(testing::PrintToString(file));
    const ReadResult result = read_bytes(file, {}, name);
    EXPECT_TRUE(result.is_image);
    EXPECT_EQ(layout_of(result), layout);
    EXPECT_EQ(values_of(result.array), values);
    for (std::size_t size = 4; size < file.size() - spare_bytes; ++size) {
        EXPECT_FAILS_WITH("cut short", read_bytes(file.substr(0, size), {}, name));
    }
}

TEST(Netpbm, ReadsEachTypeInTextAndBinary) {
    // In a PBM, 1 is black.
    const Values bits = opaque_greys({0, 255, 0, 255, 255, 0});
    check_picture("P1\n3 2\n101\n0 0 1", "a.pbm", "3x2 rgba8", bits);
    check_picture("P4 3 2\n\xBF\x20", "a.pbm", "3x2 rgba8", bits);
    check_picture("P4 9 1\n\x7F\x80", "a.pbm", "9x1 rgba8", opaque_greys({255, 0, 0, 0, 0, 0, 0, 0, 0}));
    check_picture("P2 # made here\n1 2\n255\n200\n7\n", "a.pgm", "1x2 rgba8", opaque_greys({200, 7}), 1);
    check_picture("P5\n2 1\n255\n\n#", "a.pgm", "2x1 rgba8", opaque_greys({10, 35}));
    check_picture("P3\r\n1 1\r\n255\r\n1 2 3\r\n", "a.ppm", "1x1 rgba8", {1, 2, 3, 255}, 2);
    check_picture("P6\r\n1 1\r\n255\r\n\1\2\3", "a.ppm", "1x1 rgba8", {1, 2, 3, 255});
    check_picture("P6\n1 1\n65535\n\1\2\3\4\0\5"s, "a.pnm", "1x1 rgba16", {258, 772, 5, 65535});
    EXPECT_TRUE(read_bytes("P5\n1 1\n255\na").is_grey);
    EXPECT_FALSE(read_bytes("P6\n1 1\n255\naaa").is_grey);
}

TEST(Netpbm, ScalesAnyMaxvalToTheFullRange) {
    const ReadResult narrow = read_bytes("P2\n3 1\n15\n0 5 15\n");
    EXPECT_EQ(values_of(narrow.array), opaque_greys({0, 85, 255}));
    EXPECT_NOTE("0 to 15 are scaled to 0 to 255", narrow);
    EXPECT_EQ(values_of(read_bytes("P5 2 1 1000\n\0\xC8\x03\xE8"s).array), opaque_greys({13107, 65535}, 65535));
}

TEST(Netpbm, ReadsTextThatWindowsSaved) {
    std::string wide = "\xFF\xFE";
    for (const char c : "P3\r\n1 1\r\n255\r\n1 2 3\r\n"s) wide += std::string{c, '\0'};
    EXPECT_EQ(values_of(read_bytes(wide, {}, "a.ppm").array), (Values{1, 2, 3, 255}));
    EXPECT_EQ(values_of(read_bytes("\xEF\xBB\xBFP2 1 1 255 9\n", {}, "a.pgm").array), opaque_greys({9}));
}

TEST(Netpbm, RefusesPixelsThatDisagreeWithTheHeader) {
    const auto read = [](std::string_view file) { return read_bytes(file, {}, "a.pgm"); };
    EXPECT_FAILS_WITH("pixel (1, 0) holds 256, but this PGM's values go up to 255", read("P2 2 1 255 0 256\n"));
    EXPECT_FAILS_WITH("a.pgm:3: the PGM has \"-1\"", read("P2\n1 1 255\n-1\n"));
    EXPECT_FAILS_WITH("1 byte(s) follow the pixels", read("P5 1 1 255\nab"));
    EXPECT_FAILS_WITH("its maxval is 0", read("P5 1 1 0\na"));
    EXPECT_FAILS_WITH("cut short", read("P2 30000 30000 255 1\n"));
    EXPECT_FAILS_WITH("more than the limit", read("P5 4294967296 4294967296 255\na"));
    EXPECT_NOTE("only the first of its pictures", read("P5 1 1 255\naP5 1 1 255\nb"));
    EXPECT_NOTE("last value, 25, so that may be cut short", read("P2 1 1 255 25"));
}

TEST(Netpbm, LeavesTablesAndRawFilesAsTheyAre) {
    EXPECT_EQ(layout_of(read_bytes("P2\n1\n1\n255\n7\n")), "1x4 r64f");
    EXPECT_EQ(layout_of(read_bytes("P1 P2\n1 2\n")), "2x1 r64f");
    EXPECT_EQ(layout_of(read_bytes("P2\n2 1\n9\n3 4\n", {.skip_rows = 3}, "a.pgm")), "2x1 r64f");
    EXPECT_EQ(layout_of(read_bytes("P5 1 1 255\n\1", {.size = Extent{12}}, "a.dat")), "12 r8u");
}

/// `tables` holds the masks or the palette. Masks become part of a header that is long enough.
std::string bmp(Extent size, int bits, const std::string& rows, const std::string& tables = "", int compression = 0,
                std::size_t header_bytes = 40) {
    const std::size_t side_bytes = header_bytes == 12 ? 2 : 4;
    std::string header = little_endian(header_bytes, 4) + little_endian(size.width, side_bytes) +
                         little_endian(size.height, side_bytes) + little_endian(1, 2) + little_endian(bits, 2);
    if (header_bytes > 12) header += little_endian(compression, 4) + std::string(20, '\0');
    header += tables;
    header.resize(std::max(header.size(), header_bytes));
    return "BM" + little_endian(14 + header.size() + rows.size(), 8) + little_endian(14 + header.size(), 4) + header +
           rows;
}

TEST(Bmp, ReadsRowsInEitherOrder) {
    const std::string rows = "\3\2\1\0\6\5\4\0"s;
    check_picture(bmp({1, 2}, 24, rows), "a.bmp", "1x2 rgba8", {4, 5, 6, 255, 1, 2, 3, 255}, 1);
    check_picture(bmp({1, -2}, 24, rows, "gap."), "a.bmp", "1x2 rgba8", {1, 2, 3, 255, 4, 5, 6, 255}, 1);
}

TEST(Bmp, ReadsPalettesAndMasksUnderEachHeader) {
    const Values colours{4, 5, 6, 255, 1, 2, 3, 255};
    check_picture(bmp({2, 1}, 1, "\x80", "\3\2\1\6\5\4", 0, 12), "a.bmp", "2x1 rgba8", colours);
    check_picture(bmp({2, 1}, 4, "\x10", "\3\2\1\0\6\5\4\0"s), "a.bmp", "2x1 rgba8", colours);
    const std::string rgb565 = little_endian(0xF800, 4) + little_endian(0x7E0, 4) + little_endian(0x1F, 4);
    check_picture(bmp({1, 1}, 16, "\xE0\xFF", rgb565, 3), "a.bmp", "1x1 rgba8", {255, 255, 0, 255});
    const std::string masks = "\xFF\0\0\0\0\xFF\0\0\0\0\xFF\0\0\0\0\xFF"s;
    for (const std::size_t header_bytes : {56, 108, 124}) {
        EXPECT_EQ(values_of(read_bytes(bmp({1, 1}, 32, "\1\2\3\4", masks, 3, header_bytes)).array),
                  (Values{1, 2, 3, 4}));
    }
    EXPECT_TRUE(read_bytes(bmp({1, 1}, 8, "\0"s, "\7\7\7\0"s)).is_grey);
    EXPECT_FALSE(read_bytes(bmp({1, 1}, 8, "\0"s, "\7\7\6\0"s)).is_grey);
}

TEST(Bmp, ReportsAGuessAtAlpha) {
    EXPECT_EQ(values_of(read_bytes(bmp({1, 1}, 32, "\3\2\1\0"s)).array), (Values{1, 2, 3, 255}));
    const ReadResult result = read_bytes(bmp({1, 1}, 32, "\3\2\1\4"));
    EXPECT_EQ(values_of(result.array), (Values{1, 2, 3, 4}));
    EXPECT_NOTE("taken as alpha", result);
}

TEST(Bmp, RefusesCompressionAndFalseSizes) {
    EXPECT_FAILS_WITH("run-length encoded BMP", read_bytes(bmp({1, 1}, 8, "\1\0\0\1"s, "abc\0"s, 1)));
    EXPECT_FAILS_WITH("cut short", read_bytes(bmp({30'000, 30'000}, 24, "abc")));
    EXPECT_FAILS_WITH("more than the limit", read_bytes(bmp({100'000, -100'000}, 24, "abc")));
    EXPECT_EQ(layout_of(read_bytes("BMI,age in years\n20,30\n")), "2x1 r64f");
}

/// `palette` has three bytes a colour.
std::string tga(Extent size, char type, char bits, char descriptor, const std::string& pixels,
                const std::string& palette = "") {
    return std::string{2, static_cast<char>(!palette.empty()), type, 0, 0} + little_endian(palette.size() / 3, 2) +
           little_endian(palette.empty() ? 0 : 24, 5) + little_endian(size.width, 2) + little_endian(size.height, 2) +
           bits + descriptor + "id" + palette + pixels;
}

TEST(Tga, StartsFromEachCorner) {
    check_picture(tga({2, 2}, 3, 8, 0x00, "\1\2\3\4"), "a.tga", "2x2 rgba8", opaque_greys({3, 4, 1, 2}));
    check_picture(tga({2, 2}, 3, 8, 0x10, "\1\2\3\4"), "a.tga", "2x2 rgba8", opaque_greys({4, 3, 2, 1}));
    check_picture(tga({2, 2}, 3, 8, 0x20, "\1\2\3\4"), "a.TGA", "2x2 rgba8", opaque_greys({1, 2, 3, 4}));
    check_picture(tga({2, 2}, 3, 8, 0x30, "\1\2\3\4"), "a.tga", "2x2 rgba8", opaque_greys({2, 1, 4, 3}));
    EXPECT_TRUE(read_bytes(tga({1, 1}, 3, 8, 0, "a") + "\0\0\0\0\0\0\0\0TRUEVISION-XFILE.\0"s).is_grey);
}

TEST(Tga, ReadsRunsPalettesAndAlpha) {
    check_picture(tga({3, 1}, 10, 32, 8, "\x81\3\2\1\4\0\7\6\5\0"s), "a.tga", "3x1 rgba8",
                  {1, 2, 3, 4, 1, 2, 3, 4, 5, 6, 7, 0});
    check_picture(tga({1, 1}, 1, 8, 0, "\1", "\3\2\1\6\5\4"), "a.tga", "1x1 rgba8", {4, 5, 6, 255});
    check_picture(tga({1, 1}, 2, 32, 0, "\3\2\1\0"s), "a.tga", "1x1 rgba8", {1, 2, 3, 255});
    EXPECT_FAILS_WITH("cut short", read_bytes(tga({30'000, 30'000}, 10, 24, 0, "\xFF\1\2\3"), {}, "a.tga"));
}

std::string riff_chunk(const std::string& type, const std::string& data) {
    return type + little_endian(data.size(), 4) + data + std::string(data.size() % 2, '\0');
}

/// The lossless chunk of a picture of 2x1 pixels.
std::string webp_pixels(const std::string& rgba) {
    detail::Handle<std::uint8_t*, WebPFree> file;
    const std::size_t size =
        WebPEncodeLosslessRGBA(reinterpret_cast<const std::uint8_t*>(rgba.data()), 2, 1, 8, file.out());
    return std::string(reinterpret_cast<const char*>(file.get()), size).substr(12);
}

std::string extended_webp(int flags, const std::string& chunks, Extent size = {2, 1}) {
    const std::string sides = little_endian(size.width - 1, 3) + little_endian(size.height - 1, 3);
    return riff_chunk("RIFF", "WEBP" + riff_chunk("VP8X", little_endian(flags, 4) + sides) + chunks);
}

TEST(Webp, KeepsAlphaAndTurnsUpright) {
    const std::string pixels = webp_pixels("\1\2\3\4\5\6\7\xFF");
    const std::string plain = riff_chunk("RIFF", "WEBP" + pixels);
    EXPECT_EQ(values_of(read_bytes(plain).array), (Values{1, 2, 3, 4, 5, 6, 7, 255}));
    EXPECT_FAILS_WITH("cut short", read_bytes(plain.substr(0, plain.size() - 2)));
    const ReadResult turned = read_bytes(extended_webp(0x18, pixels + riff_chunk("EXIF", exif_block(8))));
    EXPECT_EQ(layout_of(turned), "1x2 rgba8");
    EXPECT_EQ(values_of(turned.array), (Values{5, 6, 7, 255, 1, 2, 3, 4}));
}

TEST(Webp, GivesTheFirstFrameOfAnAnimation) {
    const auto frame = [](const std::string& rgba) {
        return riff_chunk("ANMF", little_endian(0, 6) + little_endian(1, 6) + little_endian(40, 4) + webp_pixels(rgba));
    };
    const std::string frames =
        riff_chunk("ANIM", little_endian(0, 6)) + frame("\1\2\3\4\5\6\7\xFF") + frame("abcdefgh");
    const ReadResult result = read_bytes(extended_webp(0x12, frames));
    EXPECT_EQ(values_of(result.array), (Values{1, 2, 3, 4, 5, 6, 7, 255}));
    EXPECT_NOTE("first of its 2 frames", result);
    EXPECT_FAILS_WITH("more than the limit", read_bytes(extended_webp(0x12, frames, {60'000, 60'000})));
}

TEST(Pictures, NameOtherFormatsAndListTheirOwn) {
    EXPECT_FAILS_WITH("it is a QOI, which is not read; save it as one of PNG, JPEG, WebP", read_bytes("qoif\0abc"s));
    EXPECT_FAILS_WITH("it is a HEIC", read_bytes("\0\0\0\x18"s + "ftypheic"));
    EXPECT_FAILS_WITH("it is an SVG", read_bytes("<svg viewBox=\"0 0 9 9\"/>", {}, "a.svg"));
    EXPECT_FAILS_WITH("it is a PFM", read_bytes("Pf\n1 1\n-1\nabcd", {}, "a.pfm"));
    EXPECT_EQ(layout_of(read_bytes("PF\n1\n")), "1x1 r64f");
}

TEST(Pictures, SurviveDamage) {
    check_survives_damage("P3\n2 1\n300\n1 2 3 4 5 6\n");
    check_survives_damage("P4\n9 2\n\1\2\3\4");
    check_survives_damage(bmp({2, 1}, 4, "\x10\0\0\0"s, "\3\2\1\0\6\5\4\0"s));
    check_survives_damage(tga({3, 1}, 9, 8, 0, "\x81\1\0\0"s, "abcdef") + "TRUEVISION-XFILE.\0"s);
    check_survives_damage(extended_webp(0x18, webp_pixels("abcdefgh") + riff_chunk("EXIF", exif_block(6))));
}

}  // namespace
}  // namespace easel::tests
