#include "control/digits.h"

#include <gtest/gtest.h>

#include "control/readout.h"
#include "control/widget.h"

namespace easel::control {
namespace {

TEST(Digits, ASliderShowsWhatADragCanChangeAndADragSetsWhatIsShown) {
    const plugin::Param unit{.initial = {0}, .min = 0, .max = 1};
    EXPECT_EQ(shown_text(unit, 0.123456789), "0.123");
    EXPECT_EQ(shown_text(unit, 0.0000123456), "1.23e-5");
    EXPECT_EQ(dragged_value(unit, 0.30041), 0.3);
    EXPECT_EQ(settled(unit, {0.123456789}), plugin::Numbers{0.123456789});

    const plugin::Param narrow{.initial = {0}, .min = 1000, .max = 1001.00005};
    EXPECT_EQ(shown_text(narrow, 1000.25049), "1000.25");
    EXPECT_EQ(dragged_value(narrow, 1001.00005), 1001.00005);
    EXPECT_EQ(shown_text({.initial = {0}, .min = 0, .max = 4, .step = 0.125}, 1.125), "1.125");
    EXPECT_EQ(dragged_value({.initial = {1}, .min = 1e-9, .max = 100, .log = true}, 4.5678e-7), 4.57e-7);
}

TEST(Digits, AReadoutTellsItsValuesApartAndKeepsIntegersWhole) {
    EXPECT_EQ(rounded_text(0.23529412F, Format::parse("r32f"), 1), "0.2353");
    EXPECT_EQ(rounded_text(300.00123, Format::parse("r64f"), 0.01), "300.00123");
    EXPECT_EQ(rounded_text(123456.7, Format::parse("r32f"), 1e6), "123457");
    EXPECT_EQ(rounded_text(2000000001, Format::parse("r32i"), 4e9), "2000000001");
    EXPECT_EQ(rounded_text(NAN, Format::parse("r32f"), 1), "nan");
    EXPECT_EQ(exact_digits(0.1F, Scalar::f32), 6);
    EXPECT_EQ(exact_digits(0.123456789012, Scalar::f32), 12);
}

TEST(Digits, TimesSizesAndScalesAreRound) {
    EXPECT_EQ(duration_text(16.6667), "16.7 ms");
    EXPECT_EQ(duration_text(0.0421), "0.042 ms");
    EXPECT_EQ(bytes_text(1000), "1000 bytes");
    EXPECT_EQ(bytes_text(3U << 29U), "1.5 GiB");
    EXPECT_DOUBLE_EQ(scale_top(0.031), 0.05);
    EXPECT_EQ(scale_top(20), 20);
    EXPECT_EQ(scale_top(0), 1);
}

}  // namespace
}  // namespace easel::control
