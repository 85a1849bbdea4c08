#include <unistd.h>

#include <fstream>

#include "api/arrays.h"
#include "core/files.h"
#include "easel/plugin.h"

namespace easel::tests {
namespace {

/// The screen has the calls since the set-up, the size that the set-up got, and the level from another file.
constexpr const char* leaking = R"(/* easel
size = [3, 1]
params = { cells = 1, quits = false }
*/
#include <stdlib.h>
#include <string.h>
int level();
static int calls, given;
static char *on_device, *on_host, *in_array;
void set_up(int cells) {
    const int bytes = 32 << 20;
    cudaMalloc(&on_device, 2 * bytes);
    cudaMemset(on_device, 1, bytes / 16);
    memset(on_host = (char*)malloc(bytes), 1, bytes / 32);
    memset(in_array = new char[bytes], 1, bytes / 32);
    given = cells;
}
void draw(int* out, bool quits) {
    if (quits) exit(3);
    const int values[] = {calls += *on_host * *in_array, given, level()};
    cudaMemcpy(out, values, sizeof values, cudaMemcpyHostToDevice);
}
)";

class HostCode : public OnEitherSide {
protected:
    [[nodiscard]] Plugin open() const {
        write_file(folder / "a.cu", leaking);
        write_file(folder / "b.cpp", "int level() { return 10; }");
        return Plugin(folder / "a.cu", {.backend = GetParam() ? Backend::cuda : Backend::cpu,
                                        .quiet = true,
                                        .init = {"set_up"},
                                        .call = {"draw"},
                                        .link = {folder / "b.cpp"}});
    }

    [[nodiscard]] static std::array<double, 3> after_step(Plugin& plugin) {
        plugin.step();
        const HostArray screen = plugin.read();
        return {screen.at(0, 0), screen.at(1, 0), screen.at(2, 0)};
    }

    /// On the host, and on the GPU if that is the side.
    [[nodiscard]] static double used_mb() {
        double pages = 0;
        std::ifstream("/proc/self/statm") >> pages >> pages;
        std::size_t free_bytes = 0;
        std::size_t all_bytes = 0;
#if EASEL_HAS_CUDA
        if (GetParam()) cudaMemGetInfo(&free_bytes, &all_bytes);
#endif
        return (pages * getpagesize() + static_cast<double>(all_bytes - free_bytes)) / (1 << 20);
    }

    TemporaryFolder folder;
};

TEST_P(HostCode, StartsOverAtAResetAReloadAndANewValueForItsSetUp) {
    using Screen = std::array<double, 3>;
    Plugin plugin = open();
    plugin.step(2);
    EXPECT_EQ(after_step(plugin), (Screen{3, 1, 10}));
    plugin.reset();
    EXPECT_EQ(after_step(plugin), (Screen{1, 1, 10}));
    plugin.set("cells", 5);
    EXPECT_EQ(after_step(plugin), (Screen{1, 5, 10}));
    EXPECT_EQ(after_step(plugin), (Screen{2, 5, 10}));
    write_file(folder / "b.cpp", "int level() { return 20; }");
    plugin.reload();
    EXPECT_EQ(after_step(plugin), (Screen{1, 5, 20}));

    const double before_mb = used_mb();
    for (int reloads = 0; reloads < 200; ++reloads) {
        plugin.reload();
        plugin.step();
    }
    EXPECT_LT(used_mb() - before_mb, 64);

    plugin.set("quits", 1);
    EXPECT_FAILS_WITH("the call \"draw\" was stopped by a call to exit(3)", plugin.step());
}

INSTANTIATE_TEST_SUITE_P(Cpu, HostCode, testing::Values(false));
INSTANTIATE_TEST_SUITE_P(Gpu, HostCode, testing::Values(true));

}  // namespace
}  // namespace easel::tests
