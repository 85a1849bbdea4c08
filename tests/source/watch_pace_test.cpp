#include "source/watch_pace.h"

#include "support.h"

namespace easel::tests {
namespace {

TEST(WatchPace, SlowsForCopiesThatAreSlowButNotForOneThatWasHeldUp) {
    source::WatchPace pace;
    const auto period_after = [&](double copy_ms) {
        pace.note_picture(copy_ms, {64, 64}, 2);
        return pace.picture_period_ms(true);
    };
    for (const double copy_ms : {40.0, 0.1, 900.0, 0.1, 3.0}) EXPECT_EQ(period_after(copy_ms), 100) << copy_ms;
    EXPECT_DOUBLE_EQ(period_after(3), 1000);
}

}  // namespace
}  // namespace easel::tests
