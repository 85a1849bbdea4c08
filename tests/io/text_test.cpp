#include <fmt/format.h>

#include <array>
#include <cmath>

#include "io/reading.h"

namespace easel::tests {
namespace {

const double nan = std::nan("");

auto are(const Values& values) { return testing::Pointwise(testing::NanSensitiveDoubleEq(), values); }

std::string in_utf16(std::string_view ascii, bool big_endian) {
    std::string bytes = big_endian ? "\xFE\xFF" : "\xFF\xFE";
    for (const char c : ascii) bytes += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
    return bytes;
}

TEST(Table, CleanFileNeedsNoNotes) {
    const ReadResult result = read_bytes("1.5,-2,3e3\n4,+5,inf\n");
    EXPECT_EQ(layout_of(result), "3x2 r64f");
    EXPECT_EQ(values_of(result.array), (Values{1.5, -2, 3000, 4, 5, INFINITY}));
    EXPECT_FALSE(result.is_image);
    EXPECT_THAT(result.notes, testing::IsEmpty());
    EXPECT_EQ(layout_of(read_bytes("7")), "1x1 r64f");
}

TEST(Table, GivesTheSameNumbersHoweverItWasSaved) {
    const std::vector<std::string> files{
        "1.5\t-2\n3000\t4",
        "  1.5   -2\n\n3000 \t 4  \n",
        "1.5, -2\r3000, 4\r",
        "1.5|-2\r\r\n3000|4\r\r\n\x1A",
        "\xEF\xBB\xBF\"1.5\",\"-2\"\r\n\"3,000\",\"4\"\r\n",
        "1,5;-2\n3.000;4\n",
        "1,5;\xE2\x88\x92\x32\n3\xC2\xA0\x30\x30\x30;4\n",
        "1,5 -2\n3000 4\n",
        "a 1,5 -2,0\nb 3000,0 4,0\n",
        "1.5;-2\n3'000;4\n",
        "sep=:\n1.5:-2\n3000:4\n",
        "# saved in 2024\n1.5 -2\n3000 4\n",
        "Flow; by site,,\n,,\nsite,\"a \"\"1\"\",\n2\",b\nBay 1,1.5,-2\nNA,3000,4\n,,\n",
        "H\xF6he;b;\n1,5;-2;\n3000;4;\n",
        in_utf16("a\tb\r\n1.5\t-2\r\n3000\t4\r\n", false).substr(2),
    };
    for (const std::string& file : files) {
        const ReadResult result = read_bytes(file);
        EXPECT_EQ(layout_of(result), "2x2 r64f") << file;
        EXPECT_EQ(values_of(result.array), (Values{1.5, -2, 3000, 4})) << file;
    }
    EXPECT_EQ(values_of(read_bytes("Site 1,5\nSite 2,6\n").array), (Values{5, 6}));
}

TEST(Table, ReportsWhatItDropsAndGuesses) {
    const ReadResult labelled = read_bytes("Title\nname;x\nA;1,5\n");
    EXPECT_NOTE("dropped 2 leading row(s) with no numbers, from line 1: \"Title\"", labelled);
    EXPECT_NOTE("dropped 1 leading column(s)", labelled);
    EXPECT_NOTE("comma, as in \"1,5\" on line 3", labelled);
    EXPECT_NOTE("\"1,250\" on line 1 is 1.25", read_bytes("1,250;2\n"));
    EXPECT_NOTE("\"3.000\" on line 1 is 3", read_bytes("1\t3.000\n"));
    EXPECT_NOTE("set `delimiter` to \";\"", read_bytes("1,5\n2,25\n"));
    EXPECT_NOTE("set `skip_rows` to 1 and `skip_columns` to 1", read_bytes(",0,1\n0,5,6\n"));
    EXPECT_NOTE("column 1 has no heading", read_bytes(",a,b\n0,5,6\n"));
    EXPECT_NOTE("column 1 has no heading", read_bytes("\"\",\"V1\"\n\"1\",0.5\n"));
    EXPECT_NOTE("line 3 is labelled \"Total\", and is kept", read_bytes("a,1\nb,2\nTotal,3\n"));
    EXPECT_NOTE("dropped 1 blank line(s)", read_bytes("1\n\n3\n"));
}

TEST(Table, DropsLabelsAfterTheNumbers) {
    for (const char* file : {"x,y,kind\n1.5,2,a\n3,4,b\n", "1,5;2;a;2nd try\n3;4;NA;c\n", "1.5 2 New York\n3 4 Rome\n",
                             "A,1.5,2,,2024-01-31\nB,3,4,x,2024-02-01\n", "1.5\t2\t\n3\t4\tcheck this\n"}) {
        const ReadResult result = read_bytes(file);
        EXPECT_EQ(layout_of(result), "2x2 r64f") << file;
        EXPECT_EQ(values_of(result.array), (Values{1.5, 2, 3, 4})) << file;
        EXPECT_NOTE("which have no numbers, from column", result);
    }
    EXPECT_NOTE("last 1 column(s), which have no numbers, from column 3: \"a\" on line 2",
                read_bytes(",x,kind\n0,5,a\n", {.skip_columns = 1}));
    EXPECT_NOTE("line 2 is labelled \"Total\"", read_bytes("1,a\n1,Total\n"));
    EXPECT_FAILS_WITH("only text such as \"5 kg\"; write numbers", read_bytes("1,5 kg\n2,6 kg\n"));
    EXPECT_FAILS_WITH("only text such as \"#DIV/0!\"", read_bytes("1,#DIV/0!\n"));
    EXPECT_FAILS_WITH("\"3,4\" has 2 cell(s)", read_bytes("1,2,a\n3,4"));
}

TEST(Table, EmptyCellsBecomeNanWithANote) {
    const ReadResult result = read_bytes("a,b,c\n1,,\n,,\n#N/A,4,\n");
    EXPECT_THAT(values_of(result.array), are({1, nan, nan, nan, nan, nan, nan, 4, nan}));
    EXPECT_NOTE("7 empty or missing cell(s) became NaN, the first on line 2, column 2", result);
    EXPECT_THAT(values_of(read_bytes("NA,NA\nNA,1\n").array), are({nan, nan, nan, 1}));
}

TEST(Table, OptionsSettleTheRest) {
    EXPECT_EQ(values_of(read_bytes("1,5\n2,25\n", {.delimiter = ';'}).array), (Values{1.5, 2.25}));
    const ReadResult result = read_bytes("Run 7\n\nid,2020,2021\n0,5,6\n", {.skip_rows = 3, .skip_columns = 1});
    EXPECT_EQ(values_of(result.array), (Values{5, 6}));
    EXPECT_THAT(result.notes, testing::IsEmpty());
    EXPECT_FAILS_WITH("data:1: \"a\" in column 1", read_bytes("a,b\n1,2\n", {.skip_rows = 0}));
    EXPECT_FAILS_WITH("data:1: \"a\" in column 1", read_bytes("a,1\nb,2\n", {.skip_columns = 0}));
    EXPECT_FAILS_WITH("has no numbers", read_bytes("1,2\n", {.skip_rows = 9}));
    EXPECT_FAILS_WITH("`skip_columns`", read_bytes("1,2\n", {.skip_columns = 2'000'000'000}));
    EXPECT_FAILS_WITH("must be 0 or more", read_bytes("1,2\n", {.skip_rows = -1}));
    EXPECT_FAILS_WITH("`delimiter` is \".\"", read_bytes("1,2\n", {.delimiter = '.'}));
}

TEST(Table, SizeMakesColumnsChannelsOrMustAgree) {
    EXPECT_EQ(layout_of(read_bytes("1,2,3\n4,5,6\n", {.size = Extent{2}})), "2 rgb64f");
    EXPECT_EQ(layout_of(read_bytes("1\n2\n", {.size = Extent{2}})), "2 r64f");
    EXPECT_FAILS_WITH("it is 3x2, but `size` is 2x3", read_bytes("1,2,3\n4,5,6\n", {.size = Extent{2, 3}}));
}

TEST(Table, RefusalNamesTheLineAndCause) {
    EXPECT_FAILS_WITH("data:3: \"3\" has 1 cell(s), but line 1 has 2", read_bytes("1,2\n\n3\n"));
    EXPECT_FAILS_WITH("data:4: \"4x\" in column 2 is not a number", read_bytes("\"a\nb\",c\n1,2\n3,4x\n"));
    EXPECT_FAILS_WITH("set `skip_rows` to 1", read_bytes("x,2020\n1,2\n"));
    EXPECT_FAILS_WITH("set `skip_columns` to 1", read_bytes("7,1\nb,2\n"));
    EXPECT_FAILS_WITH("data:2: no cell is a number, not even \"10%\"", read_bytes("a,b\n10%,20%\n"));
    EXPECT_FAILS_WITH("column 2 has no numbers", read_bytes("1,ok,3\n2,ok,4\n"));
    EXPECT_FAILS_WITH("data:1: \"#DIV/0!\"", read_bytes("#DIV/0!\n2\n"));
    EXPECT_FAILS_WITH("data:2: \"2,5\" has a decimal comma, but \"1.5\" on line 1", read_bytes("1.5;1\n2,5;1\n"));
    EXPECT_FAILS_WITH("data:1: the comma in \"3,000\" may mark", read_bytes("1\t3,000\n"));
    EXPECT_FAILS_WITH("data:1: no cell is a number", read_bytes("1:2\n3:4\n"));
    EXPECT_FAILS_WITH("limit of 20 bytes", read_bytes("1,2,3\n", {.limit_bytes = 20}));
    EXPECT_FAILS_WITH("it is empty", read_bytes(""));
}

TEST(Table, AnyNumbersSurviveAnyStyleOfSaving) {
    check_seeded([] {
        const int width = pick(2, 5);
        const int height = pick(1, 5);
        const std::string delimiter(1, ",;\t| "[pick(0, 4)]);
        const std::string quote = pick(0, 2) == 0 ? "\"" : "";
        const std::string end = std::array{"\n", "\r\n", "\r", "\n\n"}[pick(0, 3)];
        const bool commas = delimiter != "," && pick(0, 1) == 1;
        // With spaces and decimal commas, "row 2 1,5" could as well be a label and a 5.
        const bool labels = !(commas && delimiter == " ") && pick(0, 1) == 1;
        std::string file = std::array<std::string, 3>{"", "Results" + end, "a" + delimiter + "b" + end}[pick(0, 2)];
        Values expected;
        for (int i = 0; i < width * height; ++i) {
            expected.push_back(pick(-999999, 999999) / 100.0);
            const std::string number =
                pick(0, 3) == 0 ? fmt::format("{:.17e}", expected.back()) : fmt::format("{}", expected.back());
            if (labels && i % width == 0) file += fmt::format("row{}{}", i, delimiter);
            file += quote + (commas ? replace_all(number, ".", ",") : number) + quote;
            file += i % width == width - 1 ? end : delimiter;
        }
        RC_LOG(file);
        const ReadResult result = read_bytes(pick(0, 3) == 0 ? in_utf16(file, pick(0, 1) == 1) : file);
        RC_ASSERT(layout_of(result) == fmt::format("{}x{} r64f", width, height));
        RC_ASSERT(values_of(result.array) == expected);
    });
}

TEST(Table, SurvivesDamage) { check_survives_damage("sep=;\n# c\nname;\"a\nb\";c\nx;1.234,5;\n\"y\";-2;NA\n;;\n"); }

std::string matrix(std::string_view kind, std::string_view body) {
    return fmt::format("%%MatrixMarket {}\n% comment\n{}", kind, body);
}

TEST(MatrixMarket, FillsInWhatTheFileLeavesOut) {
    const auto values = [](std::string_view kind, std::string_view body) {
        return values_of(read_bytes(matrix(kind, body)).array);
    };
    EXPECT_EQ(values("matrix array real general", "2 3\n1\n2\n3\n4\n5\n6D0"), (Values{1, 3, 5, 2, 4, 6}));
    EXPECT_EQ(values("matrix coordinate integer general", "1 3 2\n1 2 5\n1 2 2\n"), (Values{0, 7, 0}));
    EXPECT_EQ(values("MATRIX Coordinate pattern symmetric", "2 2 1\n\n 2\t1\n"), (Values{0, 1, 1, 0}));
    EXPECT_EQ(values("matrix array complex hermitian", "2 2\n1 0\n2 3\n4 0\n"), (Values{1, 0, 2, -3, 2, 3, 4, 0}));
    EXPECT_EQ(layout_of(read_bytes(matrix("vector coordinate real general", "4 1\n3 9\n"))), "1x4 r64f");
    EXPECT_NOTE("both sides", read_bytes(matrix("matrix coordinate real symmetric", "2 2 2\n1 2 1\n2 1 1\n")));
    EXPECT_NOTE("diagonal", read_bytes(matrix("matrix coordinate real skew-symmetric", "1 1 1\n1 1 3\n")));
}

TEST(MatrixMarket, RefusalNamesTheLineAndCause) {
    const auto sparse = [](std::string_view body) { read_bytes(matrix("matrix coordinate real general", body)); };
    EXPECT_FAILS_WITH("data:4: the row is \"0\"; it must be a whole number from 1 to 2", sparse("2 3 1\n0 1 1\n"));
    EXPECT_FAILS_WITH("data:4: the column is \"4\"", sparse("2 3 1\n1 4 1\n"));
    EXPECT_FAILS_WITH("data:4: \"1,5\" is not a number", sparse("2 3 1\n1 1 1,5\n"));
    EXPECT_FAILS_WITH("data:4: found \"1 1\" where an entry belongs", sparse("2 3 1\n1 1\n"));
    EXPECT_FAILS_WITH("data:3: this line calls for 2 entries, but 1 follow", sparse("2 3 2\n1 1 1\n"));
    EXPECT_FAILS_WITH("calls for 0 entries, but 1 follow", sparse("2 3 0\n1 1 1\n"));
    EXPECT_FAILS_WITH("data:3: found \"2 -3 1\"", sparse("2 -3 1\n"));
    EXPECT_FAILS_WITH("limit of 4294967296 bytes", sparse("4294967296 4294967296 0\n"));
    EXPECT_FAILS_WITH("no elements", sparse("0 0 0\n"));
    EXPECT_FAILS_WITH("calls for 400000000", read_bytes(matrix("matrix array real general", "20000 20000\n1\n")));
    EXPECT_FAILS_WITH("only a square", read_bytes(matrix("matrix array real symmetric", "2 3\n")));
    EXPECT_FAILS_WITH("\"lower\" where one of general", read_bytes(matrix("matrix array real lower", "1 1\n1\n")));
    EXPECT_FAILS_WITH("a.mtx:1: found \"1 1 1\" where a banner", read_bytes("1 1 1\n1 1 5\n", {}, "a.mtx"));
}

TEST(MatrixMarket, AnyMatrixSurvivesEitherFormatAndEachSymmetry) {
    check_seeded([] {
        const int symmetry = pick(0, 2);
        const bool sparse = pick(0, 1) == 1;
        const int rows = pick(1, 6);
        const int columns = symmetry == 0 ? pick(1, 6) : rows;
        Values expected(static_cast<std::size_t>(rows * columns));
        std::vector<std::string> entries;
        for (int x = 0; x < columns; ++x) {
            for (int y = symmetry == 0 ? 0 : x + symmetry - 1; y < rows; ++y) {
                if (sparse && pick(0, 1) == 0) continue;
                const double value = pick(-9999, 9999) / 7.0;
                if (symmetry != 0) expected[x * columns + y] = symmetry == 2 ? -value : value;
                expected[y * columns + x] = value;
                const int place = sparse ? pick(0, static_cast<int>(entries.size())) : std::ssize(entries);
                entries.insert(entries.begin() + place,
                               sparse ? fmt::format("{} {} {}", y + 1, x + 1, value) : fmt::format("{}", value));
            }
        }
        const ReadResult result =
            read_bytes(matrix(fmt::format("matrix {} real {}", sparse ? "coordinate" : "array",
                                          std::array{"general", "symmetric", "skew-symmetric"}[symmetry]),
                              fmt::format("{} {} {}\n{}", rows, columns, sparse ? std::to_string(entries.size()) : "",
                                          join(entries, "\r\n"))));
        RC_ASSERT(layout_of(result) == fmt::format("{}x{} r64f", columns, rows));
        RC_ASSERT(values_of(result.array) == expected);
    });
}

TEST(MatrixMarket, SurvivesDamage) {
    check_survives_damage(matrix("matrix coordinate complex hermitian", "3 3 3\n1 1 1 0\n3 1 2.5 1\n3 2 -4 1e3\n"));
}

}  // namespace
}  // namespace easel::tests
