#include "source/pacer.h"

#include "control/rate_meter.h"
#include "support.h"

namespace easel::tests {
namespace {

/// Runs frames of `frame_ms` by the pacer's timetable, and returns how many.
std::int64_t run_paced(source::Pacer& pacer, double& now_ms, double end_ms, double frame_ms) {
    std::int64_t frames = 0;
    while ((now_ms += pacer.next_frame_in_ms(now_ms) + 0.01) < end_ms) {
        const std::int64_t count = pacer.frames_due(now_ms);
        const double start_ms = std::exchange(now_ms, now_ms + static_cast<double>(count) * frame_ms);
        pacer.note_frames(count, start_ms, now_ms);
        frames += count;
    }
    return frames;
}

TEST(Pacer, KeepsAFixedRateAndDoesNotRushAfterAPause) {
    source::Pacer pacer;
    double now_ms = 0;
    pacer.set_rate({250}, now_ms);
    EXPECT_EQ(run_paced(pacer, now_ms, 999, 0.1), 250);
    now_ms = 60000;
    EXPECT_NEAR(run_paced(pacer, now_ms, 60999, 0.1), 250, 1);
}

TEST(Pacer, BatchesFillTheirTimeAndStartAgainAfterAChange) {
    source::Pacer pacer;
    double now_ms = 0;
    pacer.set_rate({INFINITY}, now_ms);
    EXPECT_EQ(pacer.frames_due(now_ms), 1);
    EXPECT_GT(run_paced(pacer, now_ms, 100, 0.125), 780);
    EXPECT_NEAR(pacer.frames_due(now_ms), 32, 1);
    pacer.forget_speed();
    EXPECT_EQ(pacer.frames_due(now_ms), 1);
    run_paced(pacer, now_ms, 1000, 30);
    EXPECT_EQ(pacer.frames_due(now_ms), 1);
}

TEST(Pacer, SlowDrawingLeavesHalfOfTheTimeToFrames) {
    source::Pacer pacer;
    pacer.note_picture(16, 0, 1);
    EXPECT_EQ(pacer.next_picture_in_ms(1), 15);
    pacer.note_picture(16, 18, 19);
    EXPECT_EQ(pacer.next_picture_in_ms(19), 13);
    pacer.note_picture(16, 32, 132);
    EXPECT_EQ(pacer.next_picture_in_ms(132), 100);
}

TEST(RateMeter, FollowsFastAndSlowCounts) {
    control::RateMeter meter;
    meter.note(100, 250);
    meter.note(1000, 500);
    EXPECT_EQ(meter.per_second(), 2000);
    meter.note(1000, 2500);
    EXPECT_EQ(meter.per_second(), 0.5);
    meter.note(1001, 4500);
    EXPECT_EQ(meter.per_second(), 0.25);
    meter.note(0, 5000);
    meter.note(30, 5500);
    EXPECT_EQ(meter.per_second(), 60);
}

}  // namespace
}  // namespace easel::tests
