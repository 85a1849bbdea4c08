#include "compile/cache.h"

#include "support.h"

namespace easel::compile {
namespace {

TEST(Cache, DropsTheLeastRecentlyUsedPastItsLimit) {
    const TemporaryFolder folder;
    const Cache cache(folder.path(), 3500);
    const std::vector<std::string> parts{std::string(1000, '\n'), ""};
    for (const char* key : {"a", "b", "c"}) cache.store(key, parts);
    for (const fs::directory_entry& entry : fs::directory_iterator(folder.path())) {
        fs::last_write_time(entry.path(), entry.last_write_time() - std::chrono::hours(1));
    }
    EXPECT_EQ(cache.find("a"), parts);
    EXPECT_EQ(cache.find("c"), parts);
    cache.store("d", parts);
    EXPECT_FALSE(cache.find("b"));
    EXPECT_TRUE(cache.find("a") && cache.find("c") && cache.find("d"));
}

}  // namespace
}  // namespace easel::compile
