#include <gtest/gtest.h>

#include <cstdlib>

#include "core/files.h"

int main(int argc, char** argv) {
    testing::InitGoogleTest(&argc, argv);
    const easel::TemporaryFolder own;
    const char* kept = std::getenv("EASEL_TEST_CACHE");
    const easel::fs::path cache = kept != nullptr && *kept != '\0' ? kept : own.path();
    setenv("XDG_CACHE_HOME", cache.c_str(), 1);
    const int status = RUN_ALL_TESTS();
    // A test that failed in a compile must not pass next time by skipping it.
    if (std::error_code ignored; status != 0) easel::fs::remove_all(cache / "easel/kernels", ignored);
    const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
    if (std::getenv("EASEL_NO_SKIPS") != nullptr &&
        (tests.skipped_test_count() > 0 || tests.test_to_run_count() == 0)) {
        std::puts("FAILED: tests were skipped, or none ran");
        return 1;
    }
    return status;
}
