#include "control/chart.h"

#include <cfloat>

#include "support.h"

namespace easel::control {
namespace {

TEST(Plots, AMillionValuesTakeFewBinsAndKeepTheirSpikeAndTheirMean) {
    source::Series series("loss");
    for (int i = 0; i < 1000000; ++i) series.add(std::nullopt, i == 123456 ? 1000 : i % 2);
    ASSERT_LE(series.bins().size(), source::Series::most_bins);
    double sum = 0;
    for (const source::Series::Bin& bin : series.bins()) {
        sum += bin.mean * static_cast<double>(bin.count);
        EXPECT_EQ(bin.greatest, bin.first_x <= 123456 && bin.last_x >= 123456 ? 1000 : 1);
    }
    EXPECT_NEAR(sum, 501000, 1e-3);
    const Chart chart = chart_of(series);
    EXPECT_EQ(chart.y, (ValueRange{0, 1000}));
    EXPECT_EQ(chart.x, (ValueRange{0, 999999}));
}

TEST(Plots, AnEarlierXStartsAgainAndWhatIsNotFiniteIsOnlyNamed) {
    source::Series series("loss");
    series.add(50, 7);
    series.add(10, -DBL_MAX);
    series.add(std::nullopt, DBL_MAX);
    series.add(std::nullopt, NAN);
    const Chart chart = chart_of(series);
    ASSERT_EQ(chart.points.size(), 2);
    EXPECT_EQ(chart.points[0].mean, 0);
    EXPECT_EQ(chart.points[1].mean, 1);
    EXPECT_EQ(chart.latest, "nan");
    EXPECT_EQ(chart.x.high, 11);
}

TEST(Plots, ALogarithmicChartHasZeroAtItsBottom) {
    source::Series series("loss");
    series.is_log = true;
    series.add(std::nullopt, 0);
    EXPECT_TRUE(chart_of(series).points.empty());
    for (const double value : {0.01, 0.1, 1.0}) series.add(std::nullopt, value);
    const Chart chart = chart_of(series);
    EXPECT_EQ(chart.points[0].mean, 0);
    EXPECT_NEAR(chart.points[2].mean, 0.5, 1e-12);
    EXPECT_EQ(chart.y.low, 0.01);
}

}  // namespace
}  // namespace easel::control
