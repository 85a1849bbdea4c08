#include <gmock/gmock.h>

#include "compile/compiler.h"
#include "core/files.h"
#include "support.h"

namespace easel::compile {
namespace {

using plugin::Function;
using plugin::MemberKind;

/// No GPU is needed to compile for one, so each test runs on every compiler in the build.
class Signatures : public testing::TestWithParam<const char*> {
protected:
    plugin::Signatures read_signatures(const std::string& code, const std::vector<std::string>& names = {}) {
        write_file(folder_ / "k.cu", code + (is("nvcc") ? "\n#include <vector>\nint main() { return 0; }\n" : ""));
        return compiler()->read_signatures(sources(), names);
    }

    Binary build(const std::string& code) {
        read_signatures(code);
        const plugin::Settings settings = plugin::read_settings(folder_ / "k.cu");
        const plugin::Signatures found = compiler()->read_signatures(sources(), plugin::named_functions(settings));
        return compiler()->build(sources(),
                                 plugin::make_plan(settings, found, {}, plugin::ScreenStorage::display).exports);
    }

private:
    static bool is(std::string_view name) { return GetParam() == name; }

    static std::unique_ptr<Compiler> compiler() {
#if EASEL_HAS_CUDA
        if (!is("cpu")) return make_cuda_compiler(80);
#endif
        return make_cpu_compiler();
    }

    [[nodiscard]] Sources sources() const { return gather_sources({.files = {folder_ / "k.cu"}}); }

    TemporaryFolder folder_;
};

TEST_P(Signatures, ComeThroughMacrosTypedefsAndNamespaces) {
    const plugin::Signatures found = read_signatures(R"(// __global__ void decoy(int* in_a_comment);
        #define KERNEL static __global__ void __launch_bounds__(64)
        typedef uchar4 Pixel;
        struct Light { float3 at; int steps[2]; bool on; };
        namespace scene { __constant__ float gain; KERNEL shade(Pixel*, const float*, cudaTextureObject_t, Light); }
        __constant__ const float table[2] = {1, 2};
        __device__ int row() { return threadIdx.y; }
        __global__ void scene::shade(Pixel* __restrict__ out, const float* in, cudaTextureObject_t map, Light light) {
            __shared__ float cache[64];
            cache[row()] = tex2D<float>(map, gain, table[light.on]) + in[0];
            __syncthreads();
            out[blockIdx.x].x = cache[0];
        })");
    ASSERT_EQ(found.functions.size(), 1U);
    const Function& shade = found.functions[0];
    EXPECT_EQ(shade.name, "scene::shade");
    EXPECT_TRUE(shade.is_kernel);
    EXPECT_TRUE(shade.where.source.ends_with("k.cu")) << shade.where.source;
    ASSERT_EQ(shade.arguments.size(), 4U);
    EXPECT_EQ(shade.arguments[0].name, "out");
    EXPECT_TRUE(shade.arguments[0].type.members.at(0).writable);
    EXPECT_EQ(shade.arguments[0].type.members.at(0).pointee->vector_format(), (Format{Scalar::u8, 4}));
    EXPECT_FALSE(shade.arguments[1].type.members.at(0).writable);
    EXPECT_EQ(shade.arguments[2].type.members.at(0).kind, MemberKind::texture);
    const plugin::Type& light = shade.arguments[3].type;
    EXPECT_EQ(light.size_bytes, 24U);
    EXPECT_EQ(light.members.at(4).path, ".steps[1]");
    EXPECT_EQ(light.members.at(4).offset, 16U);
    EXPECT_EQ(light.members.at(5).kind, MemberKind::boolean);

    EXPECT_EQ(shade.uses.thread_axes, 0b010U);
    EXPECT_EQ(shade.uses.block_axes, 0b001U);
    EXPECT_TRUE(shade.uses.shared_memory && shade.uses.cooperation && shade.uses.float_textures);
    EXPECT_FALSE(shade.uses.dynamic_shared_memory || shade.uses.integer_textures);
    ASSERT_EQ(found.constants.size(), 1U);
    EXPECT_EQ(found.constants[0].name, "scene::gain");
}

TEST_P(Signatures, IncludeInlineFunctionsAndTemplatesThatAreNamed) {
    const plugin::Signatures found = read_signatures(R"(
        __device__ __forceinline__ float3 pixel(int2 at, const float2& c) { return {c.x, c.y, float(at.x)}; }
        template <class T, int N> __global__ void fill(T* out) { extern __shared__ int s[]; out[threadIdx.x] = N + s[0]; })",
                                                     {"pixel", "missing", "fill<short, 3>"});
    ASSERT_EQ(found.functions.size(), 2U);
    EXPECT_FALSE(found.functions[0].is_kernel);
    EXPECT_EQ(found.functions[0].result.vector_format(), (Format{Scalar::f32, 3}));
    EXPECT_EQ(found.functions[0].arguments.at(1).type.size_bytes, 8U);
    EXPECT_EQ(found.functions[1].name, "fill<short, 3>");
    EXPECT_TRUE(found.functions[1].is_kernel && found.functions[1].uses.dynamic_shared_memory);
}

TEST_P(Signatures, CodeHashFollowsCallsAndIgnoresOtherFunctions) {
    const auto hash = [&](const std::string& other, const std::string& seed) {
        const std::string code = "__device__ float other(float x) { " + other +
                                 " }\n__device__ float seed(int i) { return i > 2 ? i * " + seed +
                                 " : 0; }\n__device__ float start(int at) { return at % 7 ? seed(at) : sinf(at); }";
        return read_signatures(code, {"other", "start"}).functions.at(1).code_hash;
    };
    const std::string original = hash("return x;", "1.5f");
    EXPECT_EQ(hash("\n\nif (x > 3.25f) return sinf(x);\nreturn 7.5f;", "1.5f"), original);
    EXPECT_NE(hash("return x;", "2.5f"), original);
}

TEST_P(Signatures, LeadToAKernelAroundAPixelFunction) {
    const Binary binary = build(R"(/* easel
        params.gain = 2
        */
        static __constant__ float gain;
        static __device__ float3 pixel(float2 uv, double time) { return {uv.x * gain, uv.y, float(time)}; })");
    EXPECT_TRUE(binary.image.starts_with("\177ELF"));
    ASSERT_EQ(binary.entries.size(), 1U);
    ASSERT_EQ(binary.constants.size(), 1U);
    EXPECT_NE(binary.image.find(binary.entries[0] + '\0'), std::string::npos);
    EXPECT_NE(binary.image.find(binary.constants[0] + '\0'), std::string::npos);
    EXPECT_GT(std::min(binary.entries[0].size(), binary.constants[0].size()), 3U);
    if (GetParam() != std::string_view("cpu")) {
        EXPECT_EQ(binary.argument_sizes[0], (std::vector<std::size_t>{8, 4, 4, 4, 8}));
    }
}

TEST_P(Signatures, SingleOutAKernelFromStalePrototypes) {
    const Binary binary = build(R"(
        namespace { struct Scale { float by; }; }
        __global__ void k(float* out);
        __global__ void k(float* out, const Scale* scale, double stale);
        __global__ void k(float* __restrict__ out, const Scale* scale, short w) { out[w] = 1; }
        /* easel
        passes = [{ kernel = "k", args = { scale = 0 } }]
        */)");
    ASSERT_EQ(binary.entries.size(), 1U);
    EXPECT_NE(binary.image.find(binary.entries[0] + '\0'), std::string::npos);
    if (GetParam() != std::string_view("cpu")) {
        EXPECT_EQ(binary.argument_sizes[0], (std::vector<std::size_t>{8, 8, 2}));
    }
}

TEST_P(Signatures, ListTheConstantsThatAreReadButHaveNoValue) {
    const plugin::Signatures found = read_signatures(R"(
        __constant__ float table[4], filled[4] = {0, 0, 3}, unused;
        static __constant__ int hidden;
        __device__ float look_up(int i) { return table[i] + filled[i]; }
        __global__ void k(float* out) { out[hidden] = look_up(threadIdx.x); })");
    EXPECT_THAT(found.functions.at(0).blank_constants, testing::UnorderedElementsAre("table", "hidden"));
}

TEST_P(Signatures, ErrorsCarryTheUsersLineNumber) {
    EXPECT_FAILS_WITH("k.cu:3", read_signatures("\n\n__global__ void k() { oops(); }"));
}

#if EASEL_HAS_CUDA
TEST(Nvrtc, TakesTheKernelHeaderWithoutFallingBackToNvcc) {
    const TemporaryFolder folder;
    write_file(folder / "k.cu",
               "#include <easel/kernel.h>\n__device__ float pixel(float3 p) { return easel::noise(p); }");
    const std::unique_ptr<Compiler> compiler = make_cuda_compiler(80);
    // nvcc cannot run without a temporary folder.
    setenv("TMPDIR", (folder / "missing").c_str(), 1);
    EXPECT_NO_THROW(EXPECT_EQ(
        compiler->read_signatures(gather_sources({.files = {folder / "k.cu"}}), {"pixel"}).functions.size(), 1U));
    unsetenv("TMPDIR");
}

TEST(Nvrtc, BuildsPixelFunctionsWithSinesWithoutFallingBackToNvcc) {
    const TemporaryFolder folder;
    write_file(folder / "k.cu", R"(
        #include <cuda/std/cmath>
        #include <cuda/std/cstdint>
        #include <curand_kernel.h>
        #include <easel/kernel.h>
        __device__ float2 pixel(float2 uv) { return easel::map(uv, [](float x) { return sinf(x); }); })");
    const std::unique_ptr<Compiler> compiler = make_cuda_compiler(80);
    const Sources sources = gather_sources({.files = {folder / "k.cu"}});
    const plugin::Plan plan =
        plugin::make_plan(plugin::read_settings(folder / "k.cu"), compiler->read_signatures(sources, {"pixel"}), {});
    setenv("TMPDIR", (folder / "missing").c_str(), 1);
    EXPECT_NO_THROW(EXPECT_NE(compiler->build(sources, plan.exports).image.find("large_sine"), std::string::npos));
    unsetenv("TMPDIR");
}

constexpr std::array compilers{"cpu", "nvrtc", "nvcc"};
#else
constexpr std::array compilers{"cpu"};
#endif
INSTANTIATE_TEST_SUITE_P(, Signatures, testing::ValuesIn(compilers.begin(), compilers.end()),
                         [](const auto& test) { return std::string(test.param); });

}  // namespace
}  // namespace easel::compile
