#include <cfloat>

#include "core/text.h"
#include "figure/annotation.h"
#include "source/measure_log.h"
#include "support.h"

namespace easel::figure {
namespace {

std::string tick_texts(ValueRange range, int wanted, bool log = false) {
    const Ticks ticks = ticks_of(range, wanted, log);
    std::vector<std::string> texts(ticks.all.size());
    std::ranges::transform(ticks.all, texts.begin(), &Tick::text);
    return ticks.labelled(join(texts, " "));
}

TEST(Ticks, AreRoundAndShort) {
    EXPECT_EQ(tick_texts({0, 1}, 5), "0.0 0.2 0.4 0.6 0.8 1.0");
    EXPECT_EQ(tick_texts({-7.3, 12}, 4), "−5 0 5 10");
    EXPECT_EQ(tick_texts({0, 3e-7}, 3), "0 1 2 3  [×10⁻⁷]");
    EXPECT_EQ(tick_texts({300.0001, 300.0004}, 3), "0.0001 0.0002 0.0003 0.0004  [+ 300]");
    EXPECT_EQ(tick_texts({0.5, 30}, 6, true), "0.5 1 2 5 10 20");
    EXPECT_EQ(tick_texts({1e-9, 1}, 3, true), "10⁻⁹ 10⁻⁶ 10⁻³ 10⁰");
    EXPECT_EQ(tick_texts({3, 4}, 2, true), "3.0 3.5 4.0");
    EXPECT_EQ(ticks_of({10, 0}, 2).all[0].fraction, 1);
}

TEST(Ticks, StayFewAndInsideAnyRange) {
    for (const double low : {-DBL_MAX, -1e30, -1.0, 0.0, DBL_TRUE_MIN, 1e-300, 0.1, 1 - 1e-15, 1e15, DBL_MAX / 2}) {
        for (const double high : {low, std::nextafter(low, DBL_MAX), low + 1, 1.0, 12345.678, DBL_MAX}) {
            for (const bool log : {false, true}) {
                const Ticks ticks = ticks_of({low, high}, 5, log);
                EXPECT_LE(ticks.all.size(), 8) << low << " " << high;
                EXPECT_EQ(ticks.all.empty(), log && std::min(low, high) <= 0) << low << " " << high;
                for (const Tick& tick : ticks.all)
                    EXPECT_TRUE(tick.fraction >= 0 && tick.fraction <= 1) << low << " " << high;
            }
        }
    }
}

TEST(Contours, OfAConeAreOneClosedCircle) {
    std::vector<double> cone;
    for (int y = 0; y < 21; ++y) {
        for (int x = 0; x < 31; ++x) cone.push_back(std::hypot(x - 14.3, y - 10.1));
    }
    const std::vector<Line> lines = trace_contour(cone, 31, 8);
    ASSERT_EQ(lines.size(), 1);
    EXPECT_EQ(lines[0].front(), lines[0].back());
    for (const auto& [x, y] : lines[0]) EXPECT_NEAR(std::hypot(x - 14.3, y - 10.1), 8, 0.02);

    cone[10 * 31 + 22] = NAN;
    const std::vector<Line> broken = trace_contour(cone, 31, 8);
    ASSERT_EQ(broken.size(), 1);
    EXPECT_NE(broken[0].front(), broken[0].back());
}

TEST(Contours, AtASaddleFollowItsCentre) {
    const std::array saddle{1.0, 0.0, 0.0, 1.0};
    // Above the centre they cut off the high corners, and below it the low ones.
    for (const Line& line : trace_contour(saddle, 2, 0.75)) EXPECT_EQ(std::abs(line[0][0] - line[0][1]), 0.25);
    for (const Line& line : trace_contour(saddle, 2, 0.25)) EXPECT_EQ(line[0][0] - line[0][1], line[1][0] - line[1][1]);
    EXPECT_EQ(trace_contour(saddle, 2, 0.25).size(), 2);
    EXPECT_TRUE(trace_contour(std::array{0.0, 1.0}, 2, 0.5).empty());
}

TEST(Contours, GoRoundABlockAndNotThroughNoiseAboutZero) {
    std::vector<float> values(400);
    for (int i = 0; i < 400; ++i) values[i] = i % 20 / 5 == 1 && i / 100 == 1 ? 1 : (i % 3 == 0 ? 1e-9f : -1e-9f);
    Legend legend;
    complete(
        legend, {values.data(), {{20, 20}, 2, {Scalar::f32, 1}}, {.range = {-1, 1}}}, 3, live_detail,
        [](const Picture& picture, const Lattice& at) { return sample_picture(picture.data, picture.layout, at); });
    ASSERT_EQ(legend.contours.size(), 3);
    for (const Line& line : legend.contours[1].lines) EXPECT_LT(std::max(line[0][0], line[0][1]), 0.6);
    ASSERT_EQ(legend.contours[2].lines.size(), 1);
    EXPECT_EQ(legend.contours[2].lines[0].size(), 21);
}

TEST(Annotation, AxesFollowAFlipAndAZoom) {
    const Picture picture{.layout = {{4, 4}, 2, rgba8}, .display = {.flip = true}};
    const Legend legend{.axes = Axes{{0, 100}, {0, 8}}};
    Drawing drawing;
    annotate({picture, legend}, {.part = {0.5, 0, 1, 0.5}, .width = 9, .height = 6}, drawing);
    const auto place_of = [&](const std::string& text) {
        return std::ranges::find(drawing.texts, text, &Text::text)->at;
    };
    ASSERT_EQ(drawing.texts.size(), 7);
    EXPECT_EQ(place_of("50").x, 0);
    EXPECT_EQ(place_of("8").y, 0);
    EXPECT_EQ(place_of("4").y, 1);
}

TEST(MeasureLog, ThinsALongRunEvenly) {
    source::MeasureLog log;
    std::vector<source::Series> plots;
    log.follow(std::vector<plugin::Measure>(62, {.name = "m"}), plots);
    const std::vector<double> values(62, 0.5);
    plots.resize(1, source::Series("m"));
    for (std::int64_t frame = 0; frame < 70000; ++frame) log.add({frame, 0, values}, plots);
    const std::string text = log.csv();
    const std::vector<std::string_view> lines = split(trim(text), '\n');
    ASSERT_EQ(lines.size(), 1 + 70000 / 4);
    EXPECT_TRUE(lines[2].starts_with("4,0,0.5,") && lines.back().starts_with("69996,"));
}

}  // namespace
}  // namespace easel::figure
