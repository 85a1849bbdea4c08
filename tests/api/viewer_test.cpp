#include "easel/viewer.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <complex>
#include <csignal>

#include "api/arrays.h"
#include "core/numbers.h"
#include "usage.h"

namespace easel::tests {
namespace {

const ViewerOptions in_browser{.kind = ViewerKind::browser, .port = 0};
/// With it, a value from 0 to 255 is shown as that level.
const PictureOptions as_levels{.range = {0, 255}};

struct Position {
    float x, y, z;
};

void expect_levels(const HostArray& pixels, Extent size, const std::function<double(int x, int y)>& level,
                   int channel = 0) {
    ASSERT_EQ(pixels.extent(), size);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) ASSERT_EQ(pixels.at(x, y, 0, channel), level(x, y)) << x << ", " << y;
    }
}

class Showing : public OnEitherSide {};

TEST_P(Showing, EveryFormatGivesItsLevelsAtOddSizes) {
    Viewer viewer("formats", in_browser);
    for (const char* name : {"r8", "rg8", "rgb8", "rgba8", "bgra8", "r16", "r8i", "rg16i", "r32u", "rgba32i", "r16f",
                             "rgba16f", "r32f", "rgb32f", "rgba32f"}) {
        for (const Extent size : {Extent{1, 1}, Extent{7, 5}}) {
            SCOPED_TRACE(name);
            HostArray values({size, 2, Format::parse(name)});
            const Format format = values.format();
            const bool is_fraction = format.encoding != Encoding::plain;
            const double unit = is_fraction ? range_of(format.scalar).highest / 255 : 1;
            for (std::size_t i = 0; i < size.count() * format.channels; ++i) {
                const std::size_t level = 3 * (i / format.channels) + i % format.channels + 1;
                store_scalar(&values.bytes()[i * size_bytes(format.scalar)], format.scalar,
                             static_cast<double>(level) * unit);
            }
            const OwnArray<std::byte> own(GetParam(), {values.bytes().begin(), values.bytes().end()});
            viewer.show("picture", view(own.data(), size, format), is_fraction ? PictureOptions{} : as_levels);
            const int red = format.encoding == Encoding::normalized_bgr ? 2 : 0;
            expect_levels(viewer.picture("picture"), size,
                          [&](int x, int y) { return 3 * (y * size.width + x) + red + 1; });
        }
    }
}

TEST_P(Showing, FollowsPitchesAndStrides) {
    Viewer viewer("strides", in_browser);
    const OwnArray<float> own(GetParam(), counting<float>(240));
    const auto shown = [&](const View& part) {
        viewer.show("part", part, as_levels);
        return viewer.picture("part");
    };
    expect_levels(shown(view(own.data() + 1, {5, 3}, 12 * sizeof(float))), {5, 3},
                  [](int x, int y) { return 1 + x + 12 * y; });
    expect_levels(shown(view(own.data(), {8, 3}, 12 * sizeof(float))), {8, 3}, [](int x, int y) { return x + 12 * y; });
    expect_levels(shown(view(own.data(), {20, 12}, Strides{48, 4})), {20, 12}, [](int x, int y) { return 12 * x + y; });
    expect_levels(shown(view(own.data() + 239, {6, 4}, Strides{-8, -48})), {6, 4},
                  [](int x, int y) { return 239 - 2 * x - 12 * y; });
    expect_levels(shown(view(own.data() + 9, {3, 4}, Strides{0, 4})), {3, 4}, [](int, int y) { return 9 + y; });

    // Channels lie side by side unless the strides say otherwise.
    expect_levels(
        shown(view(own.data() + 30, {2, 3}, Format::parse("rgb32f"), Strides{12, -24})), {2, 3},
        [](int x, int y) { return 31 + 3 * x - 6 * y; }, 1);
    const OwnArray<std::uint8_t> wide(GetParam(), counting<std::uint8_t>(70 * 45));
    expect_levels(shown(view(wide.data(), {70, 45}, Strides{45, 1})), {70, 45},
                  [](int x, int y) { return (45 * x + y) % 256; });

    // Three planes of 10x8, as a tensor has its channels.
    View planes = view(own.data(), {10, 8}, Format::parse("rgb32f"));
    planes.strides = {.x_bytes = 4, .y_bytes = 40, .channel_bytes = 320};
    expect_levels(shown(planes), {10, 8}, [](int x, int y) { return 160 + x + 10 * y; }, 2);
}

TEST_P(Showing, PacksPlanesOfEveryTypeThatTakeManyTurnsOfTheCopy) {
    Viewer viewer("planes", in_browser);
    constexpr Extent size{701, 503};
    constexpr int pitch = 704;
    constexpr int plane = pitch * size.height;
    const auto blue = [](int x, int y) { return (3 * plane - (y + 1) * pitch + x) % 251; };
    const auto check = [&]<class T>(T, const char* format) {
        std::vector<T> values(std::size_t{3} * plane);
        for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<T>(i % 251);
        const OwnArray<T> own(GetParam(), values);
        constexpr std::ptrdiff_t item = sizeof(T);
        View planes = view(own.data() + plane - pitch, size, Format::parse(format));
        planes.strides = {.x_bytes = item, .y_bytes = -pitch * item, .channel_bytes = plane * item};
        viewer.show("planes", planes, as_levels);
        expect_levels(viewer.picture("planes"), size, blue, 2);
    };
    check(std::uint8_t{}, "rgb8");
    check(std::int16_t{}, "rgb16i");
    check(float{}, "rgb32f");
    check(double{}, "rgb64f");
}

TEST_P(Showing, ConvertsBfloat16AndTakesTheMagnitudeOfComplexNumbers) {
    Viewer viewer("conversions", in_browser);
    const auto shown = [&](View stored, Conversion conversion) {
        stored.conversion = conversion;
        viewer.show("part", stored, as_levels);
        viewer.wait_for_copy("part");
        return viewer.picture("part");
    };
    const Format floats = Format::parse("r32f");
    const OwnArray<std::uint16_t> halves(GetParam(), {0, 0x3F80, 0x4000, 0x4040, 0x4080, 0x40A0, 0x40C0});
    expect_levels(shown(view(halves.data() + 1, {3, 2}, floats), Conversion::from_bfloat16), {3, 2},
                  [](int x, int y) { return 1 + x + 3 * y; });
    const OwnArray<float> pairs(GetParam(), {0, 3, -4, 5, 12});
    expect_levels(shown(view(pairs.data() + 1, {2, 1}, floats), Conversion::magnitude), {2, 1},
                  [](int x, int) { return x == 0 ? 5 : 13; });
    const OwnArray<double> pair(GetParam(), {8, 15});
    expect_levels(shown(view(pair.data(), {1, 1}), Conversion::magnitude), {1, 1}, [](int, int) { return 17; });
    EXPECT_FAILS_WITH("conversion gives 32-bit floats", shown(view(halves.data(), {1, 1}), Conversion::from_bfloat16));
}

TEST_P(Showing, ABatchStartsWhereItIsToldAndTilesItsLastAxis) {
    Viewer viewer("batches", in_browser);
    const OwnArray<float> own(GetParam(), counting<float>(240));
    Batch batch{.first = view(own.data() + 200, {2, 1}, Strides{8}),
                .axes = {{"a", 2, -400, 1}, {"b", 3, -120, 2}, {"c", 2, 4, 1}, {"d", 4, 28, 3}}};
    viewer.show("batch", batch, nullptr, as_levels);
    expect_levels(viewer.picture("batch"), {2, 1}, [](int x, int) { return 41 + 21 + 2 * x; });
    batch.tiles = true;
    viewer.show("batch", batch, nullptr, as_levels);
    expect_levels(viewer.picture("batch"), {4, 2}, [](int x, int y) { return 41 + 7 * (2 * y + x / 2) + x % 2 * 2; });

    const auto show = [&](std::vector<BatchAxis> axes) { viewer.show("batch", Batch{batch.first, std::move(axes)}); };
    EXPECT_FAILS_WITH("cannot have 0 items", show({{"n", 0}}));
    EXPECT_FAILS_WITH("cannot start at 2; it goes from 0 to 1", show({{"n", 2, 0, 2}}));
    EXPECT_FAILS_WITH("two of its axes are named", show({{"n", 2}, {"n", 2}}));
    EXPECT_FAILS_WITH("there may be 2147483647 at most", show({{"m", 65536}, {"n", 65536}}));
    EXPECT_FAILS_WITH("more than 8 axes", show(std::vector<BatchAxis>(8, {"n", 2, 4})));
}

TEST_P(Showing, AVolumeStartsAtItsMiddleSliceAndOneChannelFitsItsRange) {
    Viewer viewer("volume", in_browser);
    const OwnArray<double> own(GetParam(), counting<double>(4 * 4 * 5));
    viewer.show("cube", view(own.data(), {4, 4, 5}), as_levels);
    expect_levels(viewer.picture("cube"), {4, 4}, [](int x, int y) { return 32 + x + 4 * y; });
    viewer.show("cube", view(own.data(), {4, 4, 5}), {.flip = true, .slice = 4});
    expect_levels(viewer.picture("cube"), {4, 4}, [](int x, int y) { return 17 * (x + 4 * (3 - y)); });
}

TEST_P(Showing, RangesAreInStoredUnitsAndKeepWhatAFloatWouldLose) {
    Viewer viewer("ranges", in_browser);
    const auto expect_thirds = [&]<class T>(const std::vector<T>& values, ValueRange range = {0, 0}) {
        const OwnArray<T> own(GetParam(), values);
        viewer.show("u", view(own.data(), {4}), {.range = range});
        expect_levels(viewer.picture("u"), {4, 1}, [](int x, int) { return 85 * x; });
    };
    expect_thirds(std::vector<std::uint16_t>{0, 1365, 2730, 4095}, {0, 4095});
    expect_thirds(std::vector<std::uint8_t>{10, 20, 30, 40}, {10, 40});
    expect_thirds(std::vector{2'000'000'000, 2'000'000'001, 2'000'000'002, 2'000'000'003});
    expect_thirds(std::vector{-3e38f, -1e38f, 1e38f, 3e38f});
    expect_thirds(std::vector{1e9, 1e9 + 1, 1e9 + 2, 1e9 + 3}, {1e9, 1e9 + 3});
    for (const auto& [first, step] : {std::pair{1.0, 1e-9}, {0, 1e-50}, {1e40, 1e40}, {-1.5e308, 1e308}, {-9, 1}})
        expect_thirds(std::vector{first, first + step, first + step + step, first + step + step + step});
}

TEST_P(Showing, KeepsTheLastOfEachNameThoughTheMemoryIsReusedAndTheSizeChanges) {
    Viewer viewer("last", in_browser);
    OwnArray<std::uint8_t> own(GetParam(), std::vector<std::uint8_t>(200 * 50));
    for (int turn = 1; turn <= 200; ++turn) {
        own.fill(static_cast<std::uint8_t>(turn));
        viewer.show(turn % 2 == 0 ? "even" : "odd", view(own.data(), {turn, 50}));
    }
    own.fill(0);
    expect_levels(viewer.picture("even"), {200, 50}, [](int, int) { return 200; });
    expect_levels(viewer.picture("odd"), {199, 50}, [](int, int) { return 199; });
    viewer.remove("odd");
    EXPECT_FAILS_WITH("nothing has been shown as \"odd\"", std::ignore = viewer.picture("odd"));
    viewer.close();
    EXPECT_FALSE(viewer.is_open());
    expect_levels(viewer.picture("even"), {200, 50}, [](int, int) { return 200; });
}

TEST_P(Showing, DrawsPointsAndMeshesInOneScene) {
    Viewer viewer("scene", in_browser);
    const OwnArray<Position> sheet(GetParam(), {{-1, -1, 0}, {1, -1, 0}, {-1, 0, 0}, {1, 0, 0}});
    const OwnArray<Position> point(GetParam(), {{0, 0.5f, 0}});
    const OwnArray<Position> red(GetParam(), {{1, 0, 0}});
    // At 90 degrees, a unit at distance 2 is a quarter of the picture's height.
    viewer.set_orbit({.distance = 2, .fov = 90});
    viewer.show("sheet", Mesh{view(sheet.data(), {2, 2})});
    viewer.show("dot", Points{.positions = view(point.data(), {1}), .colors = view(red.data(), {1}), .size = 9});
    const HostArray pixels = viewer.picture("dot");
    ASSERT_EQ(pixels.extent(), (Extent{1280, 720}));
    EXPECT_EQ(pixels.at(640, 270, 0, 0), 255);
    EXPECT_EQ(pixels.at(640, 270, 0, 1), 0);
    EXPECT_GT(pixels.at(640, 450, 0, 1), 100);
    EXPECT_EQ(pixels.at(640, 560, 0, 1), 0);
    viewer.show("dot", Points{view(point.data(), {0})});
    EXPECT_EQ(viewer.picture("sheet").at(640, 270, 0, 0), 0);
}

TEST_P(Showing, RefusesBadViewsByNameAndKeepsThePicture) {
    Viewer viewer("mistakes", in_browser);
    const OwnArray<float> own(GetParam(), counting<float>(12));
    viewer.show("u", view(own.data(), {4, 3}), as_levels);
    EXPECT_FAILS_WITH("cannot show \"u\": a view cannot be 0x3", viewer.show("u", view(own.data(), {0, 3})));
    EXPECT_FAILS_WITH("elements at most", viewer.show("u", view(own.data(), {1 << 30, 1 << 30, 1 << 30})));
    EXPECT_FAILS_WITH("is null", viewer.show("u", view(static_cast<const float*>(nullptr), {4, 3})));
    EXPECT_FAILS_WITH("the pitch is in bytes", viewer.show("u", view(own.data(), {4, 3}, 4)));
    EXPECT_FAILS_WITH("multiples of 4", viewer.show("u", view(own.data(), {4, 3}, Strides{1, 4})));
    EXPECT_FAILS_WITH("need x_bytes", viewer.show("u", view(own.data(), {4, 3}, Strides{.y_bytes = 16})));
    EXPECT_FAILS_WITH("need z_bytes", viewer.show("u", view(own.data(), {2, 3, 2}, Strides{4, 8})));
    EXPECT_FAILS_WITH("give Strides", std::ignore = view(own.data(), {4, 3}, static_cast<std::size_t>(-16)));
    EXPECT_FAILS_WITH("has one to four", viewer.show("u", view(own.data(), {2, 1}, Format{Scalar::f32, 5})));
    EXPECT_FAILS_WITH("no slice 1", viewer.show("u", view(own.data(), {4, 3}), {.slice = 1}));
    EXPECT_FAILS_WITH("range cannot be", viewer.show("u", view(own.data(), {4, 3}), {.range = {1, NAN}}));
    EXPECT_FAILS_WITH("three or four floats", viewer.show("u", Points{view(own.data(), {12})}));
    EXPECT_FAILS_WITH("12 elements cannot be viewed as 4x4", std::ignore = view(counting<float>(12), {4, 4}));
    View mislabelled = view(own.data(), {4, 3});
    mislabelled.memory = GetParam() ? MemoryKind::host : MemoryKind::device;
    EXPECT_FAILS_WITH("is said to be of", viewer.show("u", mislabelled));
    expect_levels(viewer.picture("u"), {4, 3}, [](int x, int y) { return x + 4 * y; });
}

TEST_P(Showing, AHundredViewersLeakNothingAndLeaveTheProcessAlone) {
    const CheckedContext context;
    const void* const own_context = gl::current_context();
    const auto process_state = [] {
        std::vector<std::uintptr_t> state;
        for (int signal = 1; signal < SIGRTMIN; ++signal) {
            struct sigaction action{};
            sigaction(signal, nullptr, &action);
            state.push_back(reinterpret_cast<std::uintptr_t>(action.sa_handler));
        }
        struct stat output{};
        fstat(STDOUT_FILENO, &output);
        state.push_back(output.st_ino);
        return state;
    };
    const std::vector<std::uintptr_t> state = process_state();
    const OwnArray<float> own(GetParam(), counting<float>(256 * 256));
    const auto open_and_close = [&](int times) {
        for (int i = 0; i < times; ++i) {
            Viewer viewer("again", in_browser);
            viewer.show("u", view(own.data(), {256, 256}));
            EXPECT_EQ(viewer.picture("u").at(255, 255), 255);
            EXPECT_EQ(process_state(), state);
        }
        return Usage::now(GetParam());
    };
    testing::internal::CaptureStderr();
    const Usage before = open_and_close(5);
    const Usage after = open_and_close(100);
    std::ignore = testing::internal::GetCapturedStderr();
    after.expect_no_growth_since(before, "100 viewers");
    EXPECT_EQ(gl::current_context(), own_context);
}

INSTANTIATE_TEST_SUITE_P(Host, Showing, testing::Values(false));
INSTANTIATE_TEST_SUITE_P(Gpu, Showing, testing::Values(true));

TEST(Viewing, RefusesHostMemoryThatCannotBeRead) {
    Viewer viewer("unreadable", in_browser);
    constexpr std::size_t page_bytes = 65536;
    auto* const pages =
        static_cast<std::uint8_t*>(mmap(nullptr, 2 * page_bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    mprotect(pages + page_bytes, page_bytes, PROT_NONE);
    viewer.show("u", view(pages, {256, 256}));
    EXPECT_FAILS_WITH("memory that cannot be read", viewer.show("u", view(pages, {256, 257})));
    munmap(pages, 2 * page_bytes);
}

TEST(Viewing, TakesTheStandardLibrarysVectors) {
    EXPECT_EQ(view(std::vector<std::array<float, 3>>(6), {3, 2}).layout.format.name(), "rgb32f");
    EXPECT_EQ(view(std::vector<std::complex<float>>(6), {3, 2}).layout.format.name(), "rg32f");
    const std::vector<float> flat(12);
    EXPECT_EQ(view(flat, {4}, Format::parse("rgb32f")).data, flat.data());
    EXPECT_FAILS_WITH("48 bytes cannot be viewed as 5x1", std::ignore = view(flat, {5}, Format::parse("rgb32f")));
}

TEST(Viewing, StatesItsLimits) {
    EXPECT_FAILS_WITH("1 to 240", Viewer("fast", {.fps = 1000}));
    EXPECT_FAILS_WITH("ViewerOptions::listen", Viewer("far", {.kind = ViewerKind::browser, .listen = "nowhere"}));
    Viewer viewer("limits", in_browser);
    const float one = 1;
    for (int i = 0; i < 64; ++i) viewer.show(std::to_string(i), view(&one, {1, 1}));
    EXPECT_FAILS_WITH("64 pictures", viewer.show("more", view(&one, {1, 1})));
    float value = 5;
    EXPECT_FAILS_WITH("runs upwards", viewer.slider("x", value, 1, 0));
    EXPECT_FAILS_WITH("above 0", viewer.slider("x", value, 0, 1, Scale::log));
    // A variable outside its slider's range is the program's business.
    for (int turn = 0; turn < 2; ++turn) EXPECT_FALSE(viewer.slider("x", value, 0, 1));
    EXPECT_EQ(value, 5);
}

}  // namespace
}  // namespace easel::tests
