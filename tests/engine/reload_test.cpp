#include <gmock/gmock.h>

#include <deque>
#include <random>

#include "core/text.h"
#include "engine/engine.h"
#include "engine/gallery.h"
#include "engine/reloader.h"
#include "support.h"

namespace easel::engine {
namespace {

/// Its images say which text they were built from. Final builds of a text with `hold` in it go on until they are let
/// go, or abandoned.
class ScriptedCompiler final : public compile::Compiler {
public:
    [[nodiscard]] plugin::Signatures read_signatures(const compile::Sources& sources,
                                                     const std::vector<std::string>& /*names*/) const override {
        if (contains(sources.files[0].text, "typo")) fail("there is a typo");
        plugin::Function pixel{.name = "pixel", .result = {"float", 4, {{.scalar = Scalar::f32}}}};
        if (contains(sources.files[0].text, "variable")) pixel.blank_variables = {"count"};
        return {{pixel}};
    }

    [[nodiscard]] compile::Binary build(const compile::Sources& sources,
                                        const plugin::Exports& /*exports*/) const override {
        const std::string& text = sources.files[0].text;
        ++started;
        while (contains(text, "hold") && !lets_go) {
            if (heeds_abandonment) compile::throw_if(sources.is_abandoned);
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
        if (contains(text, "too large")) fail("it does not fit");
        return {.image = "final " + text, .was_cached = true};
    }

    [[nodiscard]] std::optional<compile::Binary> build_quickly(const compile::Sources& sources,
                                                               const plugin::Exports& /*exports*/,
                                                               const compile::Probe& /*probe*/) const override {
        return compile::Binary{"quick " + sources.files[0].text};
    }
    [[nodiscard]] compile::QuickTerms quick_terms() const override { return {.slowdown = 10}; }

    mutable std::atomic<int> started = 0;
    std::atomic<bool> lets_go = false;
    std::atomic<bool> heeds_abandonment = true;
};

class Saves : public testing::Test {
protected:
    Saves() {
        save("first");
        first = loader.load();
        reloader.emplace(
            loader, Reloader::Start::loaded, [] {},
            [this](Reloader::Outcome outcome) {
                const std::lock_guard lock(mutex);
                outcomes.push_back(std::move(outcome));
                arrived.notify_all();
            });
    }
    ~Saves() override { compiler.lets_go = true; }

    void save(const std::string& text) const { write_file(folder / "k.cu", text); }

    /// The image or the error of the next outcome, which becomes `last`.
    std::string next() {
        std::unique_lock lock(mutex);
        if (!arrived.wait_for(lock, std::chrono::seconds(30), [&] { return !outcomes.empty(); })) return "nothing";
        last = std::move(outcomes.front());
        outcomes.pop_front();
        return last.plugin ? last.plugin->binary.image : last.error;
    }

    void wait_for_final_builds(int count) const {
        while (compiler.started < count) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }

    TemporaryFolder folder;
    ScriptedCompiler compiler;
    Loader loader{{folder / "k.cu"}, compiler};
    std::shared_ptr<const CompiledPlugin> first;
    std::mutex mutex;
    std::condition_variable arrived;
    std::deque<Reloader::Outcome> outcomes;
    Reloader::Outcome last;
    std::optional<Reloader> reloader;
};

TEST_F(Saves, GiveAQuickBuildAndThenTheFinalOneOfTheSameVersion) {
    EXPECT_EQ(first->binary.image, "final first");
    save("second");
    ASSERT_EQ(next(), "quick second");
    const Reloader::Outcome quick = last;
    ASSERT_EQ(next(), "final second");
    EXPECT_TRUE(quick.after_save && quick.plugin->is_quick);
    EXPECT_FALSE(last.after_save || last.plugin->is_quick);
    EXPECT_EQ(last.plugin->version, quick.plugin->version);
    EXPECT_NE(last.plugin->version, first->version);
    reloader->reload_as({folder / "k.cu"});
    EXPECT_EQ(next(), "final second");
}

TEST_F(Saves, NeitherWaitForAnOlderFinalBuildNorPileUpMore) {
    compiler.heeds_abandonment = false;
    for (const std::string text : {"hold 1", "hold 2", "hold 3"}) {
        save(text);
        ASSERT_EQ(next(), "quick " + text);
        wait_for_final_builds(2);
    }
    compiler.lets_go = true;
    EXPECT_EQ(next(), "final hold 3");
    EXPECT_EQ(compiler.started, 3);
}

TEST_F(Saves, OfAPluginWithSlowFramesGetNoQuickBuildAndEndTheCompileBefore) {
    loader.expect_frame_ms(100);
    save("hold");
    wait_for_final_builds(2);
    save("third");
    EXPECT_EQ(next(), "final third");
    EXPECT_TRUE(last.after_save);
}

TEST_F(Saves, OfCodeWithVariablesGetNoQuickBuild) {
    save("a variable");
    EXPECT_EQ(next(), "final a variable");
}

TEST_F(Saves, ReportAnErrorThatOnlyTheFinalBuildHas) {
    save("too large");
    EXPECT_EQ(next(), "quick too large");
    EXPECT_EQ(next(), "it does not fit");
}

TEST_F(Saves, AreFinishedThoughABrokenOneFollows) {
    save("hold");
    ASSERT_EQ(next(), "quick hold");
    const std::uint64_t version = last.plugin->version;
    save("a typo");
    ASSERT_EQ(next(), "there is a typo");
    compiler.lets_go = true;
    ASSERT_THAT(next(), testing::AllOf(testing::StartsWith("final "), testing::EndsWith("\nhold")));
    EXPECT_EQ(last.plugin->version, version);
    EXPECT_EQ(last.error, "there is a typo");
}

TEST_F(Saves, AreFinishedWhenTheWatchEnds) {
    save("second");
    EXPECT_EQ(next(), "quick second");
    reloader.reset();
    EXPECT_EQ(next(), "final second");
}

/// With a comment that no cache has seen.
void save_afresh(const fs::path& file, const std::string& text) {
    write_file(file, fmt::format("{}\n// {} {}\n", text, std::random_device()(), std::random_device()()));
}

HostArray first_picture(backend::Device& device, std::shared_ptr<const CompiledPlugin> plugin) {
    const FrameInput input{.window = {96, 64}};
    Engine engine(device);
    engine.adopt(std::move(plugin), input);
    engine.run(input);
    engine.wait();
    return engine.read_back(0);
}

constexpr std::string_view tangled_kernel = R"(/* easel
size = [64, 1]
format = "r32f"
params.gain = 3
passes = [{ kernel = "k", block = [64], shared_bytes = 256 }]
*/
#include <stdio.h>
__constant__ float gain;
__device__ const float steps[] = {1, 2};
__shared__ float tile[64];
extern __shared__ float more[];
__device__ void put(float value) { tile[threadIdx.x] = value; more[threadIdx.x] = steps[threadIdx.x % 2]; }
__device__ float mirrored() { __syncthreads(); return tile[63 - threadIdx.x] + more[63 - threadIdx.x]; }
__global__ void k(float* screen) {
    if (gain < 0) printf("%f", gain);
    put(threadIdx.x * gain);
    screen[threadIdx.x] = mirrored() + OFFSET;
})";

/// The quick build of an edit to `tangled_kernel`.
Loader::Reloaded edit_tangled_kernel(Loader& loader, const fs::path& file) {
    save_afresh(file, replace_all(tangled_kernel, "OFFSET", "1000"));
    return loader.reload();
}

class QuickBuild : public testing::TestWithParam<backend::Kind> {};

TEST_P(QuickBuild, SharesMemoryAndConstantsAmongItsFunctionsAndIsNeverCached) {
    if (GetParam() == backend::Kind::cuda) {
        EASEL_NEEDS_GPU();
    }
    const auto device = backend::open_device(GetParam(), plugin::Language::cuda, 0).device;
    const TemporaryFolder folder;
    Loader loader({folder / "k.cu"}, device->compiler());
    const Loader::Reloaded edited = edit_tangled_kernel(loader, folder / "k.cu");
    ASSERT_TRUE(edited.plugin->is_quick);
    const HostArray picture = first_picture(*device, edited.plugin);
    for (int x = 0; x < 64; ++x) EXPECT_EQ(picture.at(x, 0), 3 * (63 - x) + 1 + (63 - x) % 2 + 1000);

    EXPECT_FALSE(edited.finish()->binary.was_cached);
    const Loader::Reloaded again = Loader({folder / "k.cu"}, device->compiler()).reload();
    EXPECT_TRUE(again.plugin->binary.was_cached && !again.plugin->is_quick && !again.finish);
}

TEST_P(QuickBuild, IsFinishedFromACopyOfFilesThatHaveChangedSince) {
    if (GetParam() == backend::Kind::cuda) {
        EASEL_NEEDS_GPU();
    }
    const auto device = backend::open_device(GetParam(), plugin::Language::cuda, 0).device;
    const TemporaryFolder folder;
    fs::create_directory(folder / "code");
    write_file(folder / "level.h", "#define LEVEL 7");
    save_afresh(folder / "code/k.cu",
                "#include \"../level.h\"\n__device__ float pixel(int2 at) { return LEVEL + at.x; }");
    Loader loader({folder / "code/k.cu"}, device->compiler());
    const Loader::Reloaded edited = loader.reload();
    ASSERT_TRUE(edited.plugin->is_quick);
    write_file(folder / "level.h", "#error unfinished");
    EXPECT_FAILS_WITH("unfinished", std::ignore = loader.reload());
    EXPECT_EQ(first_picture(*device, edited.finish_from_copy()).at(2, 0), 9);
}

INSTANTIATE_TEST_SUITE_P(, QuickBuild, testing::Values(backend::Kind::cpu));
INSTANTIATE_TEST_SUITE_P(Gpu, QuickBuild, testing::Values(backend::Kind::cuda));

TEST(QuickOpencl, GivesTheFinalBuildsPicture) {
    const auto device = backend::open_device(backend::Kind::opencl, plugin::Language::opencl, 0).device;
    const TemporaryFolder folder;
    write_file(folder / "k.cl", "float pixel(int2 at) { return 3 * at.x + 1000 * at.y; }");
    CompiledPlugin loaded = *Loader({folder / "k.cl"}, device->compiler()).load();
    const compile::Sources sources = compile::gather_sources(loaded.plan.settings.code);
    loaded.binary = device->compiler().build_quickly(sources, loaded.plan.exports, {}).value_or(compile::Binary{});
    ASSERT_TRUE(contains(loaded.binary.image, "-cl-opt-disable"));
    EXPECT_EQ(first_picture(*device, std::make_shared<CompiledPlugin>(loaded)).at(5, 2), 2015);
}

TEST(GpuQuickOpencl, IsFollowedByAnOptimizedBuild) {
    EASEL_NEEDS_GPU();
    const auto device = backend::open_device(backend::Kind::opencl, plugin::Language::opencl, 0).device;
    const TemporaryFolder folder;
    save_afresh(folder / "k.cl", "float pixel(int2 at) { return 3 * at.x + 1000 * at.y; }");
    Loader loader({folder / "k.cl"}, device->compiler());
    const Loader::Reloaded edited = loader.reload();
    ASSERT_TRUE(edited.plugin->is_quick);
    const auto finished = edited.finish();
    EXPECT_TRUE(contains(edited.plugin->binary.image, "-cl-opt-disable"));
    EXPECT_FALSE(contains(finished->binary.image, "-cl-opt-disable"));
    for (const auto& version : {edited.plugin, finished, edited.finish_from_copy()})
        EXPECT_EQ(first_picture(*device, version).at(5, 2), 2015);
}

#if EASEL_HAS_CUDA
TEST(QuickCubin, LinksWithTheSymbolsOfTheFinalOne) {
    const auto compiler = compile::make_cuda_compiler(80);
    const TemporaryFolder folder;
    Loader loader({folder / "k.cu"}, *compiler);
    const Loader::Reloaded edited = edit_tangled_kernel(loader, folder / "k.cu");
    ASSERT_TRUE(edited.plugin->is_quick);
    const compile::Binary& quick = edited.plugin->binary;
    const compile::Binary finished = edited.finish()->binary;
    EXPECT_EQ(quick.entries, finished.entries);
    EXPECT_EQ(quick.argument_sizes, finished.argument_sizes);
    ASSERT_THAT(quick.constants, testing::ElementsAre("gain"));
    EXPECT_TRUE(contains(quick.image, std::string_view("\0gain\0", 6)));
}

TEST(QuickCubin, BringsTheSignaturesThatAFirstLoadWouldRead) {
    const auto compiler = compile::make_cuda_compiler(80);
    const TemporaryFolder folder;
    const std::string life = read_file(find_plugin("life"));
    const auto signatures = [&] {
        const plugin::Settings settings = read_settings({folder / "k.cu"});
        std::vector<std::string> lines;
        const plugin::Signatures read =
            compiler->read_signatures(compile::gather_sources(settings.code), plugin::named_functions(settings));
        lines.reserve(read.functions.size());
        for (const plugin::Function& one : read.functions)
            lines.push_back(join({one.name, one.parameters, one.where.text(), one.code_hash}));
        return lines;
    };
    save_afresh(folder / "k.cu", life);
    Loader loader({folder / "k.cu"}, *compiler);
    ASSERT_TRUE(loader.reload().plugin->is_quick);
    const std::vector<std::string> first = signatures();
    save_afresh(folder / "k.cu", life);
    ASSERT_TRUE(loader.reload().plugin->is_quick);
    EXPECT_EQ(signatures(), first);
}

TEST(QuickCubin, IsMadeOfCodeThatHandsAConstantTableAround) {
    const auto compiler = compile::make_cuda_compiler(80);
    const TemporaryFolder folder;
    save_afresh(folder / "k.cu", read_file(find_plugin("pathtracer")));
    EXPECT_TRUE(Loader({folder / "k.cu"}, *compiler).reload().plugin->is_quick);
}

TEST(GpuQuickBuild, OfEachGalleryPluginGivesTheFinalBuildsPicture) {
    EASEL_NEEDS_GPU();
    const auto device = backend::open_device(backend::Kind::cuda, plugin::Language::cuda, 0).device;
    for (const GalleryItem& item : gallery()) {
        if (item.file.extension() != ".cu") continue;
        const TemporaryFolder folder;
        fs::create_directory_symlink(item.file.parent_path() / "data", folder / "data");
        if (plugin::read_settings(item.file).code.is_linked()) continue;
        save_afresh(folder / "k.cu", read_file(item.file));
        Loader loader({folder / "k.cu", {}, plugin::ScreenStorage::display}, device->compiler());
        const Loader::Reloaded edited = loader.reload();
        ASSERT_TRUE(edited.plugin->is_quick) << item.name;
        const HostArray quick = first_picture(*device, edited.plugin);
        const HostArray finished = first_picture(*device, edited.finish());
        // Rounding may send a few paths and orbits elsewhere.
        const double tolerance = edited.plugin->plan.stores_display ? 5 : 0.02;
        int wrong = 0;
        for (int y = 0; y < quick.extent().height; ++y) {
            for (int x = 0; x < quick.extent().width; ++x)
                wrong += std::abs(quick.at(x, y) - finished.at(x, y)) < tolerance ? 0 : 1;
        }
        EXPECT_LT(wrong, quick.extent().width * quick.extent().height / 20) << item.name;
    }
}
#endif

}  // namespace
}  // namespace easel::engine
