#include "io/data_name.h"
#include "io/reading.h"

namespace easel::tests {
namespace {

using namespace std::string_literals;

std::string nrrd(const std::string& type, const std::string& sizes, const std::string& fields,
                 const std::string& data = "") {
    return "NRRD0005\n# A comment: yes\nnote:=a: b\ntype: " + type +
           "\ndimension: " + std::to_string(split(sizes, ' ').size()) + "\nsizes: " + sizes + "\n" + fields + "\n\n" +
           data;
}

TEST(Nrrd, EveryEncodingGivesTheSameNumbers) {
    const std::string little = "\x01\x00\xFE\xFF\x00\x01"s;
    for (const auto& [fields, data] : std::vector<std::pair<std::string, std::string>>{
             {"encoding: raw\nendian: little", little},
             {"encoding: raw\nendian: big", "\x00\x01\xFF\xFE\x01\x00"s},
             {"encoding: raw\nendian: little\nline skip: 2\nbyteskip: 1", "a\nb\nc" + little},
             {"encoding: raw\nendian: little\nbyte skip: -1", "any\nheader" + little},
             {"encoding: gzip\nendian: little\nline skip: 1\nbyte skip: 2", "a\n" + gzipped("bc" + little)},
             {"encoding: bz2\nendian: little", bzipped(little)},
             {"Encoding: ASCII\r", "+1 -2\r\n\t256\r\n"}}) {
        const ReadResult result = read_bytes(nrrd("signed short", "1 3", fields, data));
        EXPECT_EQ(layout_of(result), "1x3 r16i") << fields;
        EXPECT_EQ(values_of(result.array), (Values{1, -2, 256})) << fields;
        EXPECT_THAT(result.notes, testing::IsEmpty());
        EXPECT_THAT(result.spacing, testing::IsEmpty());
    }
}

TEST(Nrrd, SpacingComesFromEitherField) {
    const ReadResult plain =
        read_bytes(nrrd("uchar", "1 2", "encoding: raw\nspacings: -0.5 nan\nunits: \"\xB5m\" \"\"", "ab"));
    EXPECT_EQ(plain.spacing, (Values{0.5, 1}));
    EXPECT_EQ(plain.units, (std::vector<std::string>{"µm", ""}));
    EXPECT_NOTE("no spacing for 1 of its axes", plain);

    const ReadResult turned = read_bytes(nrrd("uchar", "2 1 1 1",
                                              "encoding: raw\nspace directions: none (3, -4, 0) (0,0,2) (0.8,0.6,0)\n"
                                              "space units: \"mm\" \"mm\" \"mm\"",
                                              "ab"));
    EXPECT_EQ(layout_of(turned), "1x1x1 rg8u");
    EXPECT_THAT(turned.spacing, testing::Pointwise(testing::DoubleEq(), Values{5, 2, 1}));
    EXPECT_EQ(turned.units, std::vector<std::string>(3, "mm"));
}

TEST(Nrrd, ChannelsMayBeAnyAxis) {
    const auto read = [](const std::string& sizes, const std::string& kinds, const ReadOptions& options = {}) {
        return read_bytes(nrrd("uint8", sizes, kinds + "encoding: text", "1 2 3 4 5 6"), options);
    };
    EXPECT_EQ(values_of(read("3 1 2", "kinds: space space vector\n").array), (Values{1, 4, 2, 5, 3, 6}));
    const ReadResult colour = read("3 2 1", "kinds: RGB-color space space\n");
    EXPECT_TRUE(colour.is_image);
    EXPECT_EQ(values_of(colour.array), (Values{1, 2, 3, 255, 4, 5, 6, 255}));
    EXPECT_EQ(layout_of(read("3 2 1", "kinds: space space space\n")), "3x2x1 r8u");
    EXPECT_NOTE("first axis is taken as 3 channel(s)", read("3 2 1", ""));
    EXPECT_EQ(layout_of(read("3 1 2", "", {.size = Extent{3, 1, 2}})), "3x1x2 r8u");
}

TEST(Nrrd, DetachedDataIsFoundBesideItsHeader) {
    const TemporaryFolder folder;
    write_file(folder / "all of it.raw", "\x01\x02\x03\x04");
    write_file(folder / "s01.raw", "\x03\x04");
    write_file(folder / "s03.raw", "\x01\x02");
    for (const std::string files : {"all of it.raw", "s%02d.raw 3 1 -2", "LIST\ns03.raw\ns01.raw"}) {
        write_file(folder / "a.nhdr", nrrd("uint8", "2 2", "encoding: raw\ndata file: " + files));
        EXPECT_EQ(values_of(read_array(folder / "a.nhdr").array), (Values{1, 2, 3, 4})) << files;
    }
    EXPECT_EQ(io::files_behind(folder / "a.nhdr"),
              (std::vector{folder / "a.nhdr", folder / "s03.raw", folder / "s01.raw"}));
    fs::remove(folder / "s01.raw");
    EXPECT_FAILS_WITH("s01.raw: No such file", (void)read_array(folder / "a.nhdr"));
}

TEST(Nrrd, BadFilesAreRefusedWithTheirCause) {
    EXPECT_FAILS_WITH("data:4: `type` is \"block\"", read_bytes(nrrd("block", "1", "encoding: raw")));
    EXPECT_FAILS_WITH("raw, gzip, bzip2 or ascii", read_bytes(nrrd("uint8", "1", "encoding: zstd")));
    EXPECT_FAILS_WITH("has no `endian`", read_bytes(nrrd("short", "1", "encoding: raw", "ab")));
    EXPECT_FAILS_WITH("each of the 2 axes", read_bytes(nrrd("uint8", "1 1", "encoding: raw\nspacings: 1", "a")));
    EXPECT_FAILS_WITH("claims 1000000000 bytes", read_bytes(nrrd("uint8", "1000 1000 1000", "encoding: raw", "a")));
    EXPECT_FAILS_WITH("more than the limit", read_bytes(nrrd("uint8", "9999 9999 9999", "encoding: raw", "a")));
    EXPECT_FAILS_WITH("at most three axes", read_bytes(nrrd("uint8", "5 5 5 5", "encoding: raw", "a")));
    EXPECT_FAILS_WITH("not packed", read_bytes(nrrd("uint8", "1", "encoding: gzip", "a")));
    EXPECT_FAILS_WITH("number 2 of its data is \"256\"", read_bytes(nrrd("uint8", "2", "encoding: ascii", "1 256")));
    EXPECT_FAILS_WITH("more than the 2 numbers", read_bytes(nrrd("float", "2", "encoding: ascii", "1,5 2,5")));
    EXPECT_FAILS_WITH("lines end in CR", read_bytes("NRRD0004\rtype: float\r"));
    check_survives_damage(
        nrrd("uint8", "2 1 3", "kinds: space space list\nspacings: 1 2 nan\nencoding: raw", "abcdef"));
}

}  // namespace
}  // namespace easel::tests
