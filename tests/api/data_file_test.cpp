#include "core/files.h"
#include "easel/io.h"
#include "easel/plugin.h"
#include "support.h"

namespace easel::tests {
namespace {

TEST(DataFile, IsAPluginThatSuitsWhatTheFileNowHolds) {
    const TemporaryFolder folder;
    write_file(folder / "depths.csv", "1,2,3\n4,5,6.1\n");
    Plugin depths(folder / "depths.csv", {.backend = Backend::cpu, .quiet = true});
    depths.step();
    const HostArray values = depths.read("screen");
    EXPECT_EQ(depths.name(), "depths");
    EXPECT_EQ(values.extent(), (Extent{3, 2}));
    EXPECT_EQ(values.at(2, 1), 6.1);

    write_array(folder / "waves.npy", HostArray({{5, 7}, 2, {Scalar::f32, 2}}));
    fs::rename(folder / "waves.npy", folder / "depths.csv");
    depths.reload();
    depths.step();
    EXPECT_EQ(depths.params(), std::vector<std::string>{"show"});
    EXPECT_EQ(depths.read("screen").layout(), (Layout{{5, 7}, 2, {Scalar::f32, 1}}));
}

}  // namespace
}  // namespace easel::tests
