#include "io/encode.h"
#include "io/note.h"
#include "io/reading.h"

namespace easel::tests {
namespace {

HostArray ramp(Format format) {
    HostArray bytes({{5, 3}, 2, {Scalar::u8, format.channels}});
    for (std::size_t i = 0; i < bytes.bytes().size(); ++i) bytes.bytes()[i] = static_cast<std::byte>(3 * i);
    return bytes.converted(format);
}

TEST(Write, ExrKeepsTheValuesOfEveryTypeThatFits) {
    for (const char* name : {"rgba16f", "rgba32f", "rgba32u", "rgba16u", "rgba8", "bgra8", "rgb32f", "rg32f", "r32f"}) {
        const HostArray array = ramp(Format::parse(name));
        EXPECT_EQ(values_of(read_bytes(io::encode_exr(array)).array), values_of(array.converted({Scalar::f32, 4})))
            << name;
    }
}

TEST(Write, WhatAFormatCannotHoldIsRefused) {
    EXPECT_FAILS_WITH("not 5x3 r32i; use .npy", std::ignore = io::encode_exr(ramp(Format::parse("r32i"))));
    EXPECT_FAILS_WITH("not 5x3 r32f; use .npy", std::ignore = io::encode_jpeg(ramp(Format::parse("r32f")), 90));
    EXPECT_FAILS_WITH("must end in .png, .jpg", write_array("a.tiff", ramp(rgba8)));
}

TEST(Write, JpegTakesEitherOrderOfChannelsAndAnyLength) {
    HostArray noise({{301, 203}, 2, rgba8});
    std::uint32_t state = 1;
    for (std::byte& byte : noise.bytes()) byte = static_cast<std::byte>((state = state * 1664525 + 1013904223) >> 24U);
    const std::string file = io::encode_jpeg(noise, 100);
    EXPECT_GT(file.size(), 131072U);
    EXPECT_NEAR(read_bytes(file).array.at(300, 202, 0, 2), noise.at(300, 202, 0, 2), 4);
    EXPECT_EQ(io::encode_jpeg(noise.converted(Format::parse("bgra8")), 100), file);
    EXPECT_EQ(io::encode_jpeg(noise.converted(Format::parse("bgr8")), 100), file);
}

TEST(Write, ANoteComesBackAndDisturbsNothing) {
    const TemporaryFolder folder;
    const std::string note = "name = \"\xC3\xA9\"\neasel\n";
    for (const io::FileType type : {io::FileType::png, io::FileType::jpeg, io::FileType::exr, io::FileType::npy}) {
        const std::string noted = io::encode(type, ramp(rgba8), note);
        write_file(folder / "noted", noted);
        write_file(folder / "plain", io::encode(type, ramp(rgba8)));
        EXPECT_EQ(io::read_note(folder / "noted"), note);
        EXPECT_EQ(io::read_note(folder / "plain"), "");
        const ReadResult read = read_array(folder / "noted");
        EXPECT_EQ(values_of(read.array), values_of(read_array(folder / "plain").array));
        EXPECT_EQ(read.notes.size(), read_array(folder / "plain").notes.size());
        for (std::size_t length = 0; length < noted.size(); length += 7) {
            write_file(folder / "cut", noted.substr(0, length));
            EXPECT_TRUE(note.starts_with(io::read_note(folder / "cut").value_or("")));
        }
    }
}

}  // namespace
}  // namespace easel::tests
