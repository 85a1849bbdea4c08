#include "io/npz.h"

#include "core/numbers.h"
#include "io/data_name.h"
#include "io/reading.h"

namespace easel::tests {
namespace {

/// Its numbers count up from `first`.
HostArray counting_array(const Layout& layout, int first = 0) {
    HostArray array(layout);
    const std::size_t size = size_bytes(layout.format.scalar);
    for (std::size_t at = 0; at < array.bytes().size(); at += size)
        store_scalar(&array.bytes()[at], layout.format.scalar, first++);
    return array;
}

class Archives : public testing::Test {
protected:
    void SetUp() override {
        const ArrayView text("words", {{5, 1}, 1, {Scalar::u8, 1}});
        io::write_npz(file, std::vector<io::NamedArray>{{"flow", flow}, {"about/it", text}});
    }

    const TemporaryFolder folder;
    const fs::path file = folder / "a.npz";
    const HostArray flow = counting_array({{3, 1}, 2, {Scalar::f32, 2}});
};

TEST_F(Archives, GiveBackWhatWasSaved) {
    const io::Npz saved(file);
    EXPECT_EQ(saved.names(), (std::vector<std::string>{"flow", "about/it"}));
    EXPECT_EQ(values_of(saved.read("flow", flow.layout())), (Values{0, 1, 2, 3, 4, 5}));
    EXPECT_EQ(saved.read_text("about/it"), "words");
    EXPECT_FAILS_WITH("\"flow\" is float32 of shape (1, 3, 2), and should be int32 of shape (6,)",
                      (void)saved.read("flow", {{6, 1}, 1, {Scalar::i32, 1}}));
    EXPECT_FAILS_WITH("should be text", (void)saved.read_text("flow"));
    EXPECT_FAILS_WITH("did you mean \"flow\"", (void)saved.read("flaw", flow.layout()));
}

TEST_F(Archives, KeepTheEarlierFileIfASaveFails) {
    const std::string before = read_file(file);
    EXPECT_FAILS_WITH("two arrays are named",
                      io::write_npz(file, std::vector<io::NamedArray>{{"a", flow}, {"a", flow}}));
    EXPECT_EQ(read_file(file), before);
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST_F(Archives, RefuseDamage) {
    std::string bytes = read_file(file);
    check_survives_damage(bytes);
    EXPECT_FAILS_WITH("may be cut short", read_bytes(bytes.substr(0, bytes.size() - 30), {}, "a.npz"));
    bytes[bytes.find("words")] = 'c';
    write_file(file, bytes);
    EXPECT_FAILS_WITH("CRC", (void)io::Npz(file).read_text("about/it"));
    EXPECT_FAILS_WITH("CRC", (void)read_array(folder / "a.npz:about/it"));
}

TEST_F(Archives, NeedANameOnlyIfThereAreSeveralArrays) {
    EXPECT_EQ(layout_of(read_array(folder / "a.npz:flow")), "3x1 rg32f");
    EXPECT_EQ(io::files_behind(folder / "a.npz:flow"), std::vector{file});
    EXPECT_FAILS_WITH("2 arrays: flow, about/it; name one", (void)read_array(file));
    EXPECT_FAILS_WITH("the limit is 99", (void)read_array(folder / "a.npz:flow", {.limit_bytes = 99}));
    EXPECT_FAILS_WITH("b.npz: No such file", (void)read_array(folder / "b.npz:flow"));
    io::write_npz(file, std::vector<io::NamedArray>{{"only", flow}});
    EXPECT_EQ(values_of(read_array(file).array), values_of(flow));
    EXPECT_EQ(values_of(read_bytes(gzipped(read_file(file))).array), values_of(flow));
    write_file(folder / "a.npz:only", "7");
    EXPECT_EQ(values_of(read_array(folder / "a.npz:only").array), Values{7});
}

TEST(Stacks, AreVolumesInTheOrderOfTheirNumbers) {
    const TemporaryFolder folder;
    const auto save = [&](const std::string& name, int first, int channels = 1, int width = 2) {
        write_array(folder / name,
                    counting_array({{width, 1}, 2, {Scalar::u8, channels, Encoding::normalized}}, first));
    };
    for (const int number : {10, 8, 12}) save("s" + std::to_string(number) + ".png", number);
    save("s09.png", 0);
    const fs::path pattern = folder / "s%d.png";
    EXPECT_EQ(layout_of(read_array(pattern)), "2x1x3 r8");
    EXPECT_EQ(values_of(read_array(pattern).array), (Values{8, 9, 10, 11, 12, 13}));
    EXPECT_THAT(io::files_behind(pattern), testing::IsSupersetOf({folder / "s8.png", folder / "s14.png"}));
    EXPECT_FAILS_WITH("`size` is 2x1x4", (void)read_array(pattern, {.size = Extent{2, 1, 4}}));
    EXPECT_FAILS_WITH("nor any numbered like s001.png", (void)read_array(folder / "s%03d.png"));

    save("s16.png", 0, 3);
    EXPECT_FAILS_WITH("s14.png is missing", (void)read_array(pattern));
    save("s14.png", 0, 1, 3);
    fs::remove(folder / "s16.png");
    EXPECT_FAILS_WITH("s14.png is 3x1 rgba8, but s8.png is 2x1 rgba8", (void)read_array(pattern));
    save("s14.png", 20, 3);
    const ReadResult coloured = read_array(pattern);
    EXPECT_EQ(layout_of(coloured), "2x1x4 rgba8");
    EXPECT_EQ(coloured.array.at(1, 0, 0, 2), 9);
    EXPECT_EQ(coloured.array.at(1, 0, 3, 2), 25);

    save("s%d.png", 0);
    EXPECT_EQ(layout_of(read_array(pattern)), "2x1 rgba8");
}

}  // namespace
}  // namespace easel::tests
