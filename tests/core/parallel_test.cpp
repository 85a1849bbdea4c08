#include "core/parallel.h"

#include <gmock/gmock.h>

#include <array>
#include <atomic>
#include <cmath>
#include <latch>
#include <thread>

namespace easel {
namespace {

TEST(ParallelFor, GivesEachItemOnceWhateverIsExpected) {
    for (const std::size_t count : {0, 1, 2, 7, 33, 1000, 100003}) {
        for (const double expected_ms : {0.0, 0.2, double{INFINITY}}) {
            std::vector<int> visits(count);
            parallel_for(count, expected_ms, [&](std::size_t first, std::size_t end) {
                for (std::size_t i = first; i < end; ++i) ++visits[i];
            });
            EXPECT_EQ(visits, std::vector<int>(count, 1)) << count << " items, " << expected_ms << " ms";
        }
    }
}

TEST(ParallelFor, LoopsFromSeveralThreadsStayApart) {
    std::vector<std::jthread> callers(4);
    for (std::jthread& caller : callers) {
        caller = std::jthread([] {
            for (int round = 0; round < 2000; ++round) {
                std::atomic<std::size_t> done = 0;
                parallel_for(64, INFINITY, [&](std::size_t first, std::size_t end) { done += end - first; });
                ASSERT_EQ(done, 64U);
            }
        });
    }
}

// In these two, a pair of items can end only when two threads run them at once.
TEST(ParallelFor, SharesALongLoop) {
    if (loop_threads() < 2) GTEST_SKIP() << "there is one core";
    std::latch both(2);
    std::array<std::thread::id, 2> threads;
    parallel_for(2, INFINITY, [&](std::size_t item, std::size_t /*end*/) {
        threads.at(item) = std::this_thread::get_id();
        both.arrive_and_wait();
    });
    EXPECT_NE(threads[0], threads[1]);
}

TEST(ParallelFor, StartsAShortLoopAloneAndSharesItIfItProvesLong) {
    if (loop_threads() < 2) GTEST_SKIP() << "there is one core";
    std::latch both(2);
    std::array<std::thread::id, 3> threads;
    const double expected_ms = parallel_for(3, 0, [&](std::size_t item, std::size_t /*end*/) {
        threads.at(item) = std::this_thread::get_id();
        if (item == 0) std::this_thread::sleep_for(std::chrono::milliseconds(2));
        if (item > 0) both.arrive_and_wait();
    });
    EXPECT_EQ(threads[0], std::this_thread::get_id());
    EXPECT_NE(threads[1], threads[2]);
    EXPECT_GE(expected_ms, 2);
}

}  // namespace
}  // namespace easel
