// Keeps the fuzzer's seeds good.
#include <gmock/gmock.h>

#include "fuzz/subject.h"
#include "support.h"

namespace easel::tests {
namespace {

TEST(FuzzSubject, TakesItsSeedsAndOutlastsEveryCutOfThem) {
    FuzzSubject subject;
    const std::vector<std::string> seeds = subject.seeds();
    for (const std::string& seed : seeds) {
        const std::string told = subject.feed(seed);
        if (seed[0] == 'u' || seed[0] == 'h') {
            EXPECT_THAT(told, testing::ContainsRegex("Loaded|it has 3x2")) << seed;
        } else if (seed[0] == 'r') {
            EXPECT_THAT(told, testing::AnyOf("101", "200")) << seed;
        } else {
            EXPECT_THAT(told, testing::Not(testing::HasSubstr("must be"))) << seed;
        }
    }
    for (const std::string& seed : seeds) {
        for (std::size_t length = 0; length < seed.size(); length += 1 + seed.size() / 20)
            EXPECT_NO_THROW(subject.feed(seed.substr(0, length))) << seed.substr(0, length);
    }
}

}  // namespace
}  // namespace easel::tests
