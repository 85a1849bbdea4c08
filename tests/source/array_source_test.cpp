#include "source/array_source.h"

#include "support.h"

namespace easel::source {
namespace {

Status status_of(const Source& source) {
    Status status;
    source.get(status);
    return status;
}

TEST(ProgramsControls, ShowAValueBeyondASlidersEndsAndWarnOfOneThatTheyCannotShow) {
    ArraySource source;
    const auto shown = [&](const plugin::Param& control, double variable) {
        plugin::Numbers value{variable};
        EXPECT_FALSE(source.exchange(control, value));
        Controls controls;
        source.get(controls);
        return controls.input.params.at(control.name)[0];
    };
    const plugin::Param slider{.name = "gain", .initial = {0}, .min = 0, .max = 1};
    EXPECT_EQ(shown(slider, 5), 5);
    EXPECT_TRUE(status_of(source).warnings.empty());
    EXPECT_EQ(shown(slider, NAN), 0);
    EXPECT_EQ(shown({.name = "mode", .initial = {0}, .min = 0, .max = 1, .choices = {"a", "b"}}, 7), 1);
    EXPECT_EQ(status_of(source).warnings.size(), 2);
    EXPECT_EQ(shown(slider, 0.5), 0.5);
    EXPECT_THAT(status_of(source).warnings, testing::ElementsAre(testing::HasSubstr("\"mode\"")));
}

TEST(ProgramsGeometry, HomeBringsBackPointsThatHaveSpread) {
    ArraySource source;
    source.start([] {}, 60);
    const auto distance_for = [&](float reach) {
        const std::vector<float> ends{-reach, 0, 0, reach, 0, 0};
        source.show("ends", Shape{}, view(ends, {2}, Format::parse("rgb32f")), std::nullopt, nullptr);
        source.lend_picture("ends", [](const Picture&) {});
        return source.read_camera().distance;
    };
    const double first = distance_for(1);
    EXPECT_EQ(distance_for(100), first);
    source.find_home();
    EXPECT_DOUBLE_EQ(distance_for(100), 100 * first);
}

}  // namespace
}  // namespace easel::source
