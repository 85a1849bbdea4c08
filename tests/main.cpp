#include <gtest/gtest.h>

#include <cstdlib>

#include "core/files.h"

int main(int argc, char** argv) {
    testing::InitGoogleTest(&argc, argv);
    const easel::TemporaryFolder cache;
    setenv("XDG_CACHE_HOME", cache.path().c_str(), 1);
    const int status = RUN_ALL_TESTS();
    const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
    if (std::getenv("EASEL_NO_SKIPS") != nullptr &&
        (tests.skipped_test_count() > 0 || tests.test_to_run_count() == 0)) {
        std::puts("FAILED: tests were skipped, or none ran");
        return 1;
    }
    return status;
}
