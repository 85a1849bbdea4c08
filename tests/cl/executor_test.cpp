#include <algorithm>
#include <cstring>

#include "cl/build_log.h"
#include "compile/opencl/compiler.h"
#include "core/files.h"
#include "easel/opencl.h"
#include "support.h"

namespace easel::cl {
namespace {

static_assert(Passable<float> && Passable<Local<int>> && Passable<ReadBuffer<int>> && Passable<Image>);
static_assert(!Passable<float*> && !Passable<bool> && !Passable<std::vector<int>> && !Passable<std::span<int>>);

using Ints = std::vector<int>;

class Executing : public testing::TestWithParam<DeviceType> {
protected:
    void SetUp() override {
        const std::vector<Device> all = devices();
        const auto found = std::ranges::find(all, GetParam(), &Device::type);
        if (found == all.end()) GTEST_SKIP() << "there is no OpenCL device of this type";
        context.emplace(*found);
    }

    [[nodiscard]] Executor executor(std::string_view text) const { return {Program(*context, text), "k"}; }

    std::optional<Context> context;
};

TEST_P(Executing, RunsTwiceWithNewArgumentsAndKeepsThemAlive) {
    const Buffer<int> out(*context, 3);
    Executor add = executor(
        "kernel void k(global const int* in, int by, global int* out) {"
        "    out[get_global_id(0)] += in[get_global_id(0)] * by; }");
    add.set_arguments(ReadBuffer<int>(*context, Ints{1, 2, 3}), 10, out);
    EXPECT_EQ(&add.run({3}).wait(), &add);
    EXPECT_EQ(out.read_back(), (Ints{10, 20, 30}));
    add.set_argument(1, -1).run({3}).run({0}).run_task();
    context.reset();
    EXPECT_EQ(out.read_back(), (Ints{8, 18, 27}));
}

TEST_P(Executing, HonoursOffsetGroupAndLocalMemory) {
    const WriteBuffer<int> out(*context, 8);
    executor(R"(kernel void k(global int* out, local int* row) {
        const int item = get_local_id(0), at = (get_global_id(1) - 5) * 4 + get_global_id(0) - 3;
        row[item] = get_global_id(0) + 10 * get_global_id(1);
        barrier(CLK_LOCAL_MEM_FENCE);
        out[at] = row[1 - item]; })")
        .set_arguments(out, Local<int>{2})
        .run({.size = {4, 2}, .offset = {3, 5}, .group = {2, 1}});
    EXPECT_EQ(out.read_back(), (Ints{54, 53, 56, 55, 64, 63, 66, 65}));
}

TEST_P(Executing, SamplesOneImageIntoAnother) {
    const Format r32f = Format::parse("r32f");
    HostArray ramp({{2, 1}, 2, r32f});
    std::memcpy(ramp.bytes().data(), std::array{4.0F, 12.0F}.data(), ramp.bytes().size());
    const Image out(*context, Layout{{3, 1}, 2, r32f}, Access::write);
    executor(R"(kernel void k(read_only image2d_t in, sampler_t how, write_only image2d_t out) {
        const int x = get_global_id(0);
        write_imagef(out, (int2)(x, 0), read_imagef(in, how, (float2)(x + 0.75f, 0.5f))); })")
        .set_arguments(Image(*context, ramp, Access::read), Sampler(*context, {Filter::linear, Wrap::border}), out)
        .run({2});
    const HostArray result = out.read_back();
    EXPECT_EQ((std::array{result.at(0), result.at(1), result.at(2)}), (std::array{6.0, 9.0, 0.0}));
}

TEST_P(Executing, BuildsSeveralSourcesAndPlacesErrorsInThem) {
    const Source first{"int twice(int x) {\n  return BY * x;\n}", "first.cl"};
    const Program program(*context, {first, {"kernel void k(global int* out) { *out = twice(4); }"}}, "-DBY=2");
    const Buffer<int> out(*context, 1);
    Executor(program, "k").set_arguments(out).run_task();
    EXPECT_EQ(out.read_back(), Ints{8});
    EXPECT_FAILS_WITH("no kernel \"kk\"", Executor(program, "kk"));
    EXPECT_FAILS_WITH("second.cl:2: error: use of undeclared identifier 'oops'",
                      Program(*context, {first, {"kernel void k() {\n  oops;\n}", "second.cl"}}, "-DBY=2"));
}

TEST_P(Executing, AKernelMayHaveNoArguments) {
    const Program program(*context, "kernel void idle(void) {} kernel void k(global int* out) { *out = 7; }");
    Executor(program, "idle").set_arguments().run_task().wait();
    const Buffer<int> out(*context, 1);
    Executor(program, "k").set_arguments(out).run_task();
    EXPECT_EQ(out.read_back(), Ints{7});
}

/// The one kernel of a plugin's code, as the back end describes it.
plugin::Function kernel_of(const Context& context, const std::string& code) {
    const TemporaryFolder folder;
    write_file(folder / "a.cl", code);
    const compile::Sources sources = compile::gather_sources({.files = {folder / "a.cl"}});
    return compile::opencl::Compiler(context).read_signatures(sources, {}).functions.at(0);
}

TEST_P(Executing, APluginsHashAndUsesFollowOnlyWhatItsKernelReaches) {
    const auto code = [](std::string_view other, std::string_view step) {
        return fmt::format(
            "int other(void) {{ return {}; }}\n"
            "enum {{ STEP = {} }};\n"
            "int used(void) {{ return STEP * get_group_id(1); }}\n"
            "kernel void k(global int (*out)[4]) {{ int other = get_local_id(0); out[0][other] = used(); }}",
            other, step);
    };
    const plugin::Function first = kernel_of(*context, code("get_global_id(2)", "1"));
    EXPECT_EQ(first.where.line, 4);
    EXPECT_EQ(first.uses.thread_axes, 1U);
    EXPECT_EQ(first.uses.block_axes, 2U);
    EXPECT_EQ(kernel_of(*context, "\n" + code("0", "1")).code_hash, first.code_hash);
    EXPECT_NE(kernel_of(*context, code("0", "2")).code_hash, first.code_hash);
}

TEST_P(Executing, RefusesArgumentsAndRangesThatDoNotFit) {
    Executor kernel = executor("kernel void k(constant float* in, float3 v, float f, write_only image2d_t out) {}");
    const Layout flat{{2, 2}, 2, rgba8};
    EXPECT_FAILS_WITH("has 4 arguments, but was given 1", kernel.set_arguments(1));
    EXPECT_FAILS_WITH("none has index 4", kernel.set_argument(4, 1));
    EXPECT_FAILS_WITH("takes a Buffer, but was given a value", kernel.set_argument(0, 1L));
    EXPECT_FAILS_WITH("takes float, but was given int", kernel.set_argument(0, Buffer<int>(*context, 1)));
    EXPECT_FAILS_WITH("may only write", kernel.set_argument(0, WriteBuffer<float>(*context, 1)));
    EXPECT_FAILS_WITH("takes 16 bytes, but was given 12", kernel.set_argument(1, std::array<float, 3>{}));
    EXPECT_FAILS_WITH("(float f) takes float, but was given int", kernel.set_argument(2, 1));
    EXPECT_FAILS_WITH("may only read", kernel.set_argument(3, Image(*context, flat, Access::read)));
    EXPECT_FAILS_WITH("given a 3D image", kernel.set_argument(3, Image(*context, Layout{{2, 2, 2}, 3, rgba8})));
    EXPECT_FAILS_WITH("(in) has not been set", kernel.run_task());

    kernel.set_arguments(nullptr, std::array<float, 4>{}, 1.0F, Image(*context, flat));
    EXPECT_FAILS_WITH("4, does not divide its size, 6", kernel.run({.size = 6, .group = 4}));
    EXPECT_FAILS_WITH("is 1D, but its size is 2D", kernel.run({.size = {2, 2}, .offset = 1}));
    EXPECT_FAILS_WITH("cannot be negative", kernel.run({-1}));
    static_assert(![]<class Side>(Side side) { return requires { Range{side, side}; }; }(4));
    EXPECT_FAILS_WITH("clEnqueueNDRangeKernel failed with CL_INVALID_WORK_",
                      kernel.run({.size = 1 << 20, .group = 1 << 20}));
}

TEST_P(Executing, RefusesMemoryThatCannotExist) {
    EXPECT_FAILS_WITH("too large", Buffer<double>(*context, std::size_t{1} << 61U));
    EXPECT_FAILS_WITH("has 2 elements, but was given 1", Buffer<int>(*context, 2).upload(Ints{1}));
    EXPECT_FAILS_WITH("cannot be rgb8", Image(*context, Layout{{2, 2}, 2, Format::parse("rgb8")}));
    EXPECT_FAILS_WITH("each side is from 1", Image(*context, Layout{{1 << 30, 1}, 2, rgba8}));
    EXPECT_FAILS_WITH("use unit coordinates", Sampler(*context, {.wrap = Wrap::repeat}));
    EXPECT_EQ(Buffer<int>(*context, 0).read_back(), Ints{});
}

INSTANTIATE_TEST_SUITE_P(OpenclCpu, Executing, testing::Values(DeviceType::cpu));
INSTANTIATE_TEST_SUITE_P(GpuOpencl, Executing, testing::Values(DeviceType::gpu));

TEST(BuildLog, PlacesMessagesOfBothFormsAndLeavesHeadersAlone) {
    const std::vector<Source> sources{{"a\nb", "one.cl"}, {"c\nd\n", "two.cl", 10}};
    EXPECT_EQ(place_messages("<kernel>:4:1: fatal error: x\n"
                             "warning: /c/tempfile_1.cl:2:5 <Spelling=/c/tempfile_1.cl:1:1>: y: z\n"
                             "/inc/h.h:4:1: error: w\n",
                             sources),
              "two.cl:11: error: x\none.cl:2: warning: y: z\n/inc/h.h:4: error: w");
}

}  // namespace
}  // namespace easel::cl
