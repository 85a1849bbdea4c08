#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <zlib.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <map>

// It needs <cstdio> before it.
#include <jpeglib.h>

#include "io/reading.h"

namespace easel::tests {
namespace {

using namespace std::string_literals;

std::string big_endian(std::uint32_t value) {
    std::string bytes;
    for (const unsigned shift : {24, 16, 8, 0}) bytes += static_cast<char>(value >> shift);
    return bytes;
}

std::string chunk(std::string_view type, std::string_view data) {
    const std::string body = std::string(type).append(data);
    return big_endian(data.size()) + body +
           big_endian(crc32(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

/// `kind` is the bit depth and the colour type; each of `rows` starts with its filter.
std::string png(Extent size, const std::string& kind, std::string_view rows, const std::string& chunks = "") {
    std::string packed(256, '\0');
    uLongf length = packed.size();
    compress(reinterpret_cast<Bytef*>(packed.data()), &length, reinterpret_cast<const Bytef*>(rows.data()),
             rows.size());
    return "\x89PNG\r\n\x1A\n" + chunk("IHDR", big_endian(size.width) + big_endian(size.height) + kind + "\0\0\0"s) +
           chunks + chunk("IDAT", packed.substr(0, length)) + chunk("IEND", "");
}

TEST(Png, KeepsSixteenBitsAndAppliesNoGamma) {
    const ReadResult result =
        read_bytes(png({1, 2}, "\x10\0"s, "\0\x01\x02\0\x80\x01"s, chunk("gAMA", big_endian(100'000))));
    EXPECT_TRUE(result.is_image);
    EXPECT_EQ(layout_of(result), "1x2 rgba16");
    EXPECT_EQ(values_of(result.array), (Values{258, 258, 258, 65535, 32769, 32769, 32769, 65535}));
}

TEST(Png, ExpandsAPaletteWithTransparency) {
    const std::string palette = chunk("PLTE", "\x01\x02\x03\x04\x05\x06") + chunk("tRNS", "\x07");
    const ReadResult result = read_bytes(png({2, 1}, "\x01\x03", "\0\x80"s, palette));
    EXPECT_EQ(layout_of(result), "2x1 rgba8");
    EXPECT_EQ(values_of(result.array), (Values{4, 5, 6, 255, 1, 2, 3, 7}));
}

TEST(Png, TurnsUprightByExifBeforeOrAfterThePixels) {
    const std::string exif = chunk("eXIf", exif_block(8));
    std::string late = png({2, 1}, "\x10\0"s, "\0\x01\x02\x03\x04"s);
    late.insert(late.size() - 12, exif);
    for (const std::string& file : {png({2, 1}, "\x10\0"s, "\0\x01\x02\x03\x04"s, exif), late}) {
        const ReadResult result = read_bytes(file, {.size = Extent{1, 2}});
        EXPECT_EQ(values_of(result.array), (Values{772, 772, 772, 65535, 258, 258, 258, 65535}));
        EXPECT_FAILS_WITH("it is 1x2, but `size` is 2", read_bytes(file, {.size = Extent{2, 1}}));
    }
}

TEST(Png, RefusesDamageAndFalseSizes) {
    const auto grey = [](Extent size) { return png(size, "\x08\0"s, "\0\x09"s); };
    EXPECT_FAILS_WITH("cut short", read_bytes(grey({1, 1}).substr(0, 45)));
    EXPECT_FAILS_WITH("damaged PNG", read_bytes(grey({1, 2})));
    EXPECT_FAILS_WITH("cannot hold 30000x30000 pixels", read_bytes(grey({30'000, 30'000})));
    EXPECT_FAILS_WITH("more than the limit", read_bytes(grey({100'000, 100'000})));
    EXPECT_FAILS_WITH("it is 1x1, but `size` is 2x2", read_bytes(grey({1, 1}), {.size = Extent{2, 2}}));
}

/// Three by two flat blocks of 8x8 pixels, each with every channel at 30 times its number from 1.
std::string jpeg(char orientation, J_COLOR_SPACE space = JCS_GRAYSCALE, int channels = 1) {
    jpeg_compress_struct writer{};
    jpeg_error_mgr errors{};
    writer.err = jpeg_std_error(&errors);
    jpeg_create_compress(&writer);
    unsigned char* bytes = nullptr;
    unsigned long size = 0;
    jpeg_mem_dest(&writer, &bytes, &size);
    writer.image_width = 24;
    writer.image_height = 16;
    writer.input_components = channels;
    writer.in_color_space = space;
    jpeg_set_defaults(&writer);
    jpeg_set_quality(&writer, 100, TRUE);
    jpeg_start_compress(&writer, TRUE);
    const std::string exif = "Exif\0\0"s + exif_block(orientation);
    jpeg_write_marker(&writer, JPEG_APP0 + 1, reinterpret_cast<const JOCTET*>(exif.data()), exif.size());
    for (int y = 0; y < 16; ++y) {
        std::array<JSAMPLE, 96> row{};
        for (int i = 0; i < 24 * channels; ++i) row[i] = 30 * (1 + y / 8 * 3 + i / channels / 8);
        JSAMPROW start = row.data();
        jpeg_write_scanlines(&writer, &start, 1);
    }
    jpeg_finish_compress(&writer);
    jpeg_destroy_compress(&writer);
    std::string file(reinterpret_cast<const char*>(bytes), size);
    std::free(bytes);
    return file;
}

TEST(Jpeg, TurnsEachExifOrientationUpright) {
    constexpr std::array upright{"123/456/",  "321/654/",  "654/321/",  "456/123/",
                                 "14/25/36/", "41/52/63/", "63/52/41/", "36/25/14/"};
    for (char tag = 1; tag <= 8; ++tag) {
        const HostArray image = read_bytes(jpeg(tag)).array;
        std::string blocks;
        for (int y = 0; y < image.extent().height; y += 8) {
            for (int x = 0; x < image.extent().width; x += 8) {
                blocks += std::to_string(static_cast<int>(image.at(x, y)) / 30);
            }
            blocks += '/';
        }
        EXPECT_EQ(blocks, upright[tag - 1]);
    }
}

TEST(Jpeg, GivesRgbaForEachColourSpace) {
    const auto corner = [](const ReadResult& result) {
        const Values values = values_of(result.array);
        return Values(values.end() - 4, values.end());
    };
    EXPECT_EQ(corner(read_bytes(jpeg(1))), (Values{180, 180, 180, 255}));
    EXPECT_EQ(corner(read_bytes(jpeg(1, JCS_RGB, 3))), (Values{180, 180, 180, 255}));
    const ReadResult inks = read_bytes(jpeg(1, JCS_CMYK, 4));
    EXPECT_EQ(corner(inks), (Values{127, 127, 127, 255}));
    EXPECT_NOTE("CMYK", inks);
}

TEST(Jpeg, RefusesDamageAndFalseSizes) {
    std::string file = jpeg(1);
    EXPECT_FAILS_WITH("Premature end", read_bytes(file.substr(0, file.size() - 8)));
    file.replace(file.find("\xFF\xC0") + 5, 4, "\x75\x30\x75\x30");
    EXPECT_FAILS_WITH("cannot hold 30000x30000 pixels", read_bytes(file));
}

/// One column of two pixels, whose data window starts at `origin`.
std::string exr(const std::map<std::string, std::array<float, 2>>& channels, const Imath::V2i& origin = {0, 0}) {
    const TemporaryFolder folder;
    Imf::Header header(1, 2);
    header.dataWindow() = {origin, origin + Imath::V2i(0, 1)};
    Imf::FrameBuffer frame;
    for (const auto& [name, values] : channels) {
        header.channels().insert(name, Imf::Channel(Imf::FLOAT));
        frame.insert(name, Imf::Slice::Make(Imf::FLOAT, values.data(), header.dataWindow()));
    }
    {
        Imf::OutputFile file((folder / "a").c_str(), header, 0);
        file.setFrameBuffer(frame);
        file.writePixels(2);
    }
    return read_file(folder / "a");
}

TEST(Exr, KeepsFloatsAndFillsMissingChannels) {
    const ReadResult result = read_bytes(exr({{"R", {1e20F, -2}}, {"B", {0.1F, 4}}}, {-5, 7}));
    EXPECT_TRUE(result.is_image);
    EXPECT_EQ(layout_of(result), "1x2 rgba32f");
    EXPECT_EQ(values_of(result.array), (Values{1e20F, 0, 0.1F, 1, -2, 0, 4, 1}));
    EXPECT_NOTE("from (-5, 7)", result);
    EXPECT_EQ(values_of(read_bytes(exr({{"Y", {2, 3}}, {"A", {0, 0.5}}})).array), (Values{2, 2, 2, 0, 3, 3, 3, 0.5}));
    EXPECT_EQ(values_of(read_bytes(exr({{"Z", {2, 3}}})).array), (Values{2, 2, 2, 1, 3, 3, 3, 1}));
    const ReadResult layered = read_bytes(exr({{"main.R", {2, 3}}, {"main.G", {4, 5}}}));
    EXPECT_EQ(values_of(layered.array), (Values{2, 4, 0, 1, 3, 5, 0, 1}));
    EXPECT_NOTE("layer \"main\"", layered);
}

TEST(Exr, RebuildsColoursFromLuminanceAndChroma) {
    const TemporaryFolder folder;
    const std::vector<Imf::Rgba> pixels(4, Imf::Rgba(2, 1, 0.5));
    {
        Imf::RgbaOutputFile file((folder / "a").c_str(), 2, 2, Imf::WRITE_YC);
        file.setFrameBuffer(pixels.data(), 1, 2);
        file.writePixels(2);
    }
    const HostArray image = read_array(folder / "a").array;
    for (int c = 0; c < 3; ++c) EXPECT_NEAR(image.at(1, 1, 0, c), 2.0 / (1 << c), 0.05);
}

TEST(Exr, RefusesDamageAndFalseSizes) {
    const std::string file = exr({{"R", {1, 2}}});
    const auto patched = [&](const std::string& after, std::size_t offset, const std::string& bytes) {
        return std::string(file).replace(file.find(after) + after.size() + offset, bytes.size(), bytes);
    };
    EXPECT_FAILS_WITH("cut short", read_bytes(file.substr(0, file.size() - 2)));
    EXPECT_FAILS_WITH("header is cut short", read_bytes(patched("chlist", 1, "\xFF\xFF\xFF\x7F")));
    EXPECT_FAILS_WITH("more than the limit", read_bytes(patched("dataWindow\0box2i"s, 13, "\0\0\x01\0\0\0\x01\0"s)));
    EXPECT_FAILS_WITH("its channels are \"U, V\"", read_bytes(exr({{"U", {1, 2}}, {"V", {1, 2}}})));
}

TEST(Images, SurviveDamage) {
    check_survives_damage(png({2, 1}, "\x08\0"s, "\0\x01\x02"s));
    check_survives_damage(jpeg(6));
    check_survives_damage(exr({{"R", {1, 2}}}));
}

}  // namespace
}  // namespace easel::tests
