#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <sstream>

#include "core/numbers.h"
#include "io/reading.h"

namespace easel::tests {
namespace {

std::string npy(std::string_view descr, std::string_view shape, std::string_view data, bool fortran_order = false,
                char version = 1) {
    const std::string header = fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': ({}), }}\n", descr,
                                           fortran_order ? "True" : "False", shape);
    std::string file = "\x93NUMPY" + std::string{version, '\0', static_cast<char>(header.size())};
    return file.append(version == 1 ? 1 : 3, '\0').append(header).append(data);
}

TEST(Npy, AnyArraySurvivesEitherByteOrderAndAxisOrder) {
    check_seeded([] {
        const int type = pick(0, 10);
        const auto scalar = static_cast<Scalar>(type);
        const char* code = std::array{"i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"}[type];
        const bool big_endian = pick(0, 1) == 1;
        const bool fortran = pick(0, 1) == 1;
        const Extent extent{pick(1, 5), pick(1, 3), pick(1, 3)};
        const int channels = pick(1, 4);
        std::string data;
        Values stored;
        while (stored.size() < extent.count() * channels) {
            stored.push_back(pick(code[0] == 'u' ? 0 : -127, 127));
            std::string number(size_bytes(scalar), '\0');
            store_scalar(reinterpret_cast<std::byte*>(number.data()), scalar, stored.back());
            if (big_endian) std::ranges::reverse(number);
            data += number;
        }
        const auto [w, h, d] = extent;
        const HostArray array = read_bytes(npy(fmt::format("'{}{}'", big_endian ? '>' : '<', code),
                                               fmt::format("{}, {}, {}, {}", d, h, w, channels), data, fortran,
                                               static_cast<char>(pick(1, 3))))
                                    .array;
        RC_ASSERT((array.layout() == Layout{extent, 3, {scalar, channels}}));
        Values read = fortran ? Values{} : values_of(array);
        for (int i = 0; read.size() < stored.size(); ++i) {
            read.push_back(array.at(i / d / h % w, i / d % h, i % d, i / d / h / w));
        }
        RC_ASSERT(read == stored);
    });
}

TEST(Npy, LastAxisIsChannelsUnlessSizeSaysOtherwise) {
    const auto read = [](std::string_view shape, const ReadOptions& options = {}) {
        return read_bytes(npy("'|u1'", shape, std::string(30, 'x')), options);
    };
    EXPECT_EQ(layout_of(read("30,")), "30 r8u");
    EXPECT_EQ(layout_of(read("10L, 3L")), "3x10 r8u");
    EXPECT_EQ(layout_of(read("2, 3, 5")), "5x3x2 r8u");
    EXPECT_EQ(layout_of(read("2, 5, 3")), "5x2 rgb8u");
    EXPECT_NOTE("for a volume, set `size` to 3x5x2", read("2, 5, 3"));
    EXPECT_EQ(layout_of(read("2, 5, 3", {.size = Extent{3, 5, 2}})), "3x5x2 r8u");
    EXPECT_EQ(layout_of(read("10, 3", {.size = Extent{10}})), "10 rgb8u");
    EXPECT_EQ(layout_of(read("10, 3", {.size = Extent{10}, .dimensions = 2})), "10x1 rgb8u");
    EXPECT_EQ(layout_of(read("")), "1x1 r8u");
    EXPECT_NOTE("29 bytes after its first array", read(""));
    EXPECT_FAILS_WITH("it is 5x2, but `size` is 2x5", read("2, 5, 3", {.size = Extent{2, 5}}));
    EXPECT_FAILS_WITH("at most three axes", read("1, 2, 3, 5"));
    EXPECT_FAILS_WITH("one to three sides", read("30,", {.size = Extent{5, 6}, .dimensions = 1}));
}

TEST(Npy, ChannelsFirstIsAVolumeWithANote) {
    const auto read = [](std::string_view shape, const ReadOptions& options = {}) {
        return read_bytes(npy("'|u1'", shape, std::string(60, 'x')), options);
    };
    EXPECT_EQ(layout_of(read("3, 4, 5")), "5x4x3 r8u");
    EXPECT_NOTE("numpy.moveaxis(a, 0, -1)", read("3, 4, 5"));
    EXPECT_NOTE("(4, 3, 5) is taken as a volume", read("4, 3, 5"));
    EXPECT_THAT(read("3, 4, 5", {.size = Extent{5, 4, 3}}).notes, testing::IsEmpty());
    EXPECT_THAT(read("2, 6, 5").notes, testing::IsEmpty());
}

TEST(Npy, FormatSaysWhetherIntegersStandForFractions) {
    const std::string file = npy("'|u1'", "1,", "\x33");
    const Format r32f = Format::parse("r32f");
    EXPECT_EQ(layout_of(read_bytes(file, {.format = r32f})), "1 r8u");
    EXPECT_EQ(read_bytes(file, {.format = Format::parse("r8")}).array.converted(r32f).at(0), 0.2F);
    EXPECT_EQ(layout_of(read_bytes(npy("'|b1'", "1,", "\x01"), {.format = rgba8})), "1 r8u");
}

TEST(Npy, ComplexNumbersAreTwoChannels) {
    const ReadResult result = read_bytes(npy("'>c8'", "1,", {"\x3F\x80\0\0\xC0\0\0\0", 8}));
    EXPECT_EQ(layout_of(result), "1 rg32f");
    EXPECT_EQ(values_of(result.array), (Values{1, -2}));
}

TEST(Npy, RefusesWhatItCannotHold) {
    EXPECT_FAILS_WITH("claims 900000000 numbers, and it holds 1", read_bytes(npy("'<f4'", "30000, 30000", "1234")));
    EXPECT_FAILS_WITH("more than the limit", read_bytes(npy("'<f4'", "4294967296, 4294967296", "")));
    EXPECT_FAILS_WITH("limit for a side", read_bytes(npy("'|u1'", "3000000000,", "")));
    EXPECT_FAILS_WITH("no elements", read_bytes(npy("'<f4'", "0, 3", "")));
    EXPECT_FAILS_WITH("no valid 'shape'", read_bytes(npy("'<f4'", "-1,", "")));
    EXPECT_FAILS_WITH("its dtype is \"|O\"", read_bytes(npy("'|O'", "1,", "")));
    EXPECT_FAILS_WITH("named fields", read_bytes(npy("[('x', '<f4')]", "1,", "")));
    EXPECT_FAILS_WITH("version 4", read_bytes(npy("'<f4'", "1,", "", false, 4)));
    EXPECT_FAILS_WITH("header is cut short", read_bytes(npy("'<f4'", "1,", "").substr(0, 30)));
}

TEST(Npy, SurvivesDamage) { check_survives_damage(npy("'>i2'", "2, 3, 2", std::string(24, 'x'), true)); }

TEST(Raw, TakesShapeAndTypeFromOptionsThenFromTheName) {
    const std::string bytes("\x01\0\x02\0\x03\0\xFF\xFF", 8);
    const ReadResult named = read_bytes(bytes, {}, "CT-7_1x2x2_int16.raw");
    EXPECT_EQ(layout_of(named), "1x2x2 r16i");
    EXPECT_EQ(values_of(named.array), (Values{1, 2, 3, -1}));
    EXPECT_EQ(layout_of(read_bytes(bytes, {.format = Format::parse("rg8")}, "a_1x2x2_int16.raw")), "1x2x2 rg8");
    EXPECT_EQ(layout_of(read_bytes(bytes, {.size = Extent{4}}, "a_1x2x2_uint16.dat")), "4 r16u");
    EXPECT_NOTE("taken as r8u", read_bytes(bytes, {.size = Extent{2, 2, 2}}, "a.raw"));
    EXPECT_FAILS_WITH("its length fits 2x2x2", read_bytes(std::string(8, '\0'), {}, "a.raw"));
    EXPECT_FAILS_WITH("holds 8 bytes, but 3x3x3 r32f takes 108", read_bytes(bytes, {}, "a_3x3x3_float32.raw"));
    EXPECT_FAILS_WITH("`format` to one of 2 byte(s)", read_bytes(bytes, {}, "a_2x2.raw"));
    EXPECT_FAILS_WITH("more than the limit", read_bytes(bytes, {}, "a_4294967296x4294967296x8_uint8.raw"));
}

TEST(Raw, VoxelsThatSpellAnotherFormatStayVoxels) {
    for (const char* bytes : {"\x89PNG", "\x1F\x8B\x08\x01", "1,2\n"}) {
        EXPECT_EQ(layout_of(read_bytes(bytes, {}, "a_2x2x1_uint8.raw")), "2x2x1 r8u");
    }
}

TEST(Reading, ContentDecidesTheFormat) {
    EXPECT_EQ(layout_of(read_bytes(npy("'|i1'", "1,", "x"), {}, "a.csv")), "1 r8i");
    EXPECT_EQ(layout_of(read_bytes("1,2\n", {}, "a.png")), "2x1 r64f");
    EXPECT_EQ(layout_of(read_bytes("1,2\n", {.format = Format::parse("r16"), .size = Extent{2}})), "2x1 r64f");
    EXPECT_FAILS_WITH("ZIP archive", read_bytes("PK\x03\x04", {}, "a.npy"));
    EXPECT_FAILS_WITH("does not start as a .png", read_bytes("\x01\x02", {}, "a.png"));
    EXPECT_FAILS_WITH("cannot read", (void)read_array("no/such/file.npy"));
}

TEST(Reading, UnpacksWithinTheLimit) {
    for (const auto pack : {gzipped, bzipped}) {
        const std::string packed = pack("1,2\n");
        EXPECT_EQ(values_of(read_bytes(packed + pack("3,4\n")).array), (Values{1, 2, 3, 4}));
        EXPECT_FAILS_WITH("damaged or cut short", read_bytes(packed.substr(0, packed.size() - 3)));
        EXPECT_FAILS_WITH("4 other bytes follow", read_bytes(packed + "3,4\n"));
        const std::string volume = pack(std::string(200'000, '\0'));
        EXPECT_EQ(layout_of(read_bytes(volume, {}, "a_100x100x20_uint8.raw.gz")), "100x100x20 r8u");
        EXPECT_FAILS_WITH("unpacks to more than the limit of 199999", read_bytes(volume, {.limit_bytes = 199'999}));
    }
}

/// Other people's files, from the folder that EASEL_PUBLIC_DATA names.
class PublicData : public testing::Test {
protected:
    void SetUp() override {
        const char* name = std::getenv("EASEL_PUBLIC_DATA");
        if (name == nullptr) GTEST_SKIP() << "EASEL_PUBLIC_DATA is not set";
        folder = name;
    }

    [[nodiscard]] std::vector<fs::path> files(std::string_view set, std::string_view part) const {
        std::vector<fs::path> paths;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder / set)) {
            if (contains(entry.path().filename().string(), part)) paths.push_back(entry.path());
        }
        EXPECT_FALSE(paths.empty()) << set << " has no " << part;
        return paths;
    }

    fs::path folder;
};

TEST_F(PublicData, PngSuiteGivesItsPublishedPixels) {
    for (const fs::path& path : files("pngsuite", ".png")) {
        gzFile file = gzopen((folder / "pngsuite/expected" / path.stem()).concat(".json.gz").c_str(), "rb");
        std::string json(1U << 17U, '\0');
        json.resize(std::max(0, gzread(file, json.data(), json.size())));
        gzclose(file);
        std::ranges::replace_if(json, [](char c) { return c < '0' || c > '9'; }, ' ');
        std::istringstream numbers(json);
        const Values expected(std::istream_iterator<int>(numbers), {});
        EXPECT_TRUE(values_of(read_array(path).array) == expected) << path;
    }
}

TEST_F(PublicData, EveryExifOrientationComesUpright) {
    const HostArray upright = read_array(folder / "exif-orientation/Portrait_1.jpg").array;
    for (const fs::path& path : files("exif-orientation", ".jpg")) {
        const HostArray image = read_array(path).array;
        ASSERT_EQ(image.extent(), (Extent{1200, 1800})) << path;
        double difference = 0;
        for (int i = 0; i < 10'000; ++i) {
            difference += std::abs(image.at(i % 100 * 12, i / 100 * 18) - upright.at(i % 100 * 12, i / 100 * 18));
        }
        // The pictures differ in one digit. Mirroring one changes it by over 30 levels on average.
        EXPECT_LT(difference / 10'000, 5) << path;
    }
}

TEST_F(PublicData, MatricesEqualTheirWrittenOutForms) {
    for (const fs::path& path : files("matrix-market", ".mtx")) EXPECT_NO_THROW((void)read_array(path));
    for (const char* set : {"matrix-market/symmetry", "matrix-market/symmetry_array"}) {
        for (const fs::path& path : files(set, "_general.mtx")) {
            const fs::path half = path.parent_path() / replace_all(path.filename().string(), "_general", "");
            EXPECT_EQ(values_of(read_array(half).array), values_of(read_array(path).array)) << path;
        }
    }
    for (const fs::path& path : files("matrix-market", "nist_ex1")) {
        EXPECT_EQ(values_of(read_array(path).array), (Values{1, 0, 0, 6,     0, 0,    10.5,  0, 0, 0, 0, 0, 0.015,
                                                             0, 0, 0, 250.5, 0, -280, 33.32, 0, 0, 0, 0, 12}))
            << path;
    }
}

TEST_F(PublicData, NpyFilesReadAsNumPyReadsThem) {
    for (const auto& [part, expected] : std::vector<std::pair<std::string, Values>>{
             {"2x3_corder", {0, 1, 2, 3, 4, 5}}, {"2x3_forder", {0, 2, 4, 1, 3, 5}}, {"scalar", {42}}}) {
        for (const fs::path& path : files("npy-npyio", part)) {
            EXPECT_EQ(values_of(read_array(path).array), expected) << path;
        }
    }
}

TEST_F(PublicData, VolumeKeepsItsBytes) {
    const fs::path path = folder / "volume/Bucky.raw";
    const ReadResult result = read_array(path, {.format = Format::parse("r8"), .size = Extent{32, 32, 32}});
    EXPECT_EQ(layout_of(result), "32x32x32 r8");
    const std::string bytes = read_file(path);
    EXPECT_TRUE(std::ranges::equal(result.array.bytes(), std::as_bytes(std::span(bytes))));
}

}  // namespace
}  // namespace easel::tests
