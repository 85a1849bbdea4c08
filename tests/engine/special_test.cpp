#include <gmock/gmock.h>

#include "engine/specializer.h"
#include "support.h"

namespace easel::engine {
namespace {

class SpecialBuilds : public testing::Test {
protected:
    SpecialBuilds() { write_file(folder / "k.cu", code); }

    [[nodiscard]] static SpecialBuild build(const CompiledPlugin& plugin) {
        return build_special(plugin, plugin::specialize(plugin.plan, std::vector<double>(plugin.plan.slot_count, 64)));
    }

    TemporaryFolder folder;
    std::string code = R"(
        struct Options { int rounds; };
        extern "C" __global__ void __launch_bounds__(128, 2)
        paint(float* __restrict__ out, int width, const __grid_constant__ Options options) {
            for (int i = 0; i < options.rounds; ++i) out[threadIdx.x % width] += i;
        })";
};

TEST_F(SpecialBuilds, AreNotMadeFromCodeThatHasBeenEditedSince) {
    const auto compiler = compile::make_cpu_compiler();
    const auto plugin = Loader({folder / "k.cu"}, *compiler).load();
    write_file(folder / "k.cu", code + "\n");
    EXPECT_THAT(build(*plugin).failure, testing::HasSubstr("edited"));
}

#if EASEL_HAS_CUDA
TEST_F(SpecialBuilds, KeepTheArgumentsAndTheLaunchBoundsOfACudaKernel) {
    const auto compiler = compile::make_cuda_compiler(80);
    const auto plugin = Loader({folder / "k.cu"}, *compiler).load();
    const SpecialBuild built = build(*plugin);
    ASSERT_EQ(built.failure, "");
    EXPECT_NE(built.binary.entries, plugin->binary.entries);
    EXPECT_EQ(built.binary.argument_sizes, plugin->binary.argument_sizes);
    EXPECT_EQ(built.binary.launch_bounds.at(0), 128U);
    EXPECT_EQ(built.binary.resident_blocks.at(0), 2U);
}
#endif

}  // namespace
}  // namespace easel::engine
