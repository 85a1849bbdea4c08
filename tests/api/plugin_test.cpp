#include "easel/plugin.h"

#include <csignal>

#include "api/arrays.h"
#include "core/files.h"
#include "core/text.h"
#include "easel/opencl.h"
#include "easel/viewer.h"

namespace easel::tests {
namespace {

/// After n frames, `total` is n * gain times the input, and the screen has the last frame's time.
constexpr const char* adding = R"(/* easel
size = [5, 3]
params.gain = { default = 1.0, min = 0, max = 10 }
inputs.values = { format = "r32f" }
buffers.total = { size = "values.size" }
[[passes]]
kernel = "add"
target = "total"
[[passes]]
kernel = "show_time"
*/
__device__ float add(int at, const float* values, const float* total, float gain) { return total[at] + gain * values[at]; }
__device__ float show_time(float time) { return time; }
)";

class Embedding : public OnEitherSide {
protected:
    [[nodiscard]] static PluginOptions options(std::map<std::string, View> inputs = {}) {
        return {.backend = GetParam() ? Backend::cuda : Backend::cpu, .inputs = std::move(inputs), .quiet = true};
    }
};

TEST_P(Embedding, SetsStepsReadsAndResets) {
    const OwnArray<float> own(GetParam(), counting<float>(12));
    PluginOptions timed = options({{"values", view(own.data(), {4, 3})}});
    timed.time = 2;
    timed.fps = 4;
    Plugin plugin = Plugin::from_source(adding, timed);
    EXPECT_EQ(plugin.buffers(), (std::vector<std::string>{"screen", "values", "total"}));
    plugin.step(3);
    plugin.set("gain", 2);
    plugin.step();
    EXPECT_EQ(plugin.read("total").at(3, 2), 11 * (3 + 2));
    EXPECT_EQ(plugin.read().at(4, 2), 2.75);
    EXPECT_EQ(plugin.frames(), 4);
    EXPECT_EQ(plugin.picture().at(4, 2), 255);

    EXPECT_FAILS_WITH("its range is 0 to 10", plugin.set("gain", 11));
    EXPECT_FAILS_WITH("did you mean \"gain\"", plugin.set("gian", 1));
    EXPECT_FAILS_WITH("did you mean \"total\"", std::ignore = plugin.read("totl"));
    plugin.reset();
    EXPECT_EQ(plugin.read("total").at(3, 2), 0);
    plugin.step();
    EXPECT_EQ(plugin.read("total").at(3, 2), 22);
    EXPECT_EQ(plugin.read().at(0, 0), 2);
}

TEST_P(Embedding, EveryFrameSeesTheBoundArrayAsItIsThen) {
    OwnArray<float> own(GetParam(), counting<float>(12));
    Plugin plugin = Plugin::from_source(adding, options({{"values", view(own.data(), {4, 3})}}));
    plugin.step();
    own.fill(100);
    plugin.step();
    EXPECT_EQ(plugin.read("total").at(1, 1), 105);

    // Another extent, another type, strides, and the other kind of memory where there is one.
    const OwnArray<double> other(false, counting<double>(12));
    plugin.bind("values", view(other.data(), {3, 2}, Strides{32, 8}));
    plugin.step();
    EXPECT_EQ(plugin.read("total").extent(), (Extent{3, 2}));
    EXPECT_EQ(plugin.read("total").at(2, 1), 9);
    EXPECT_FAILS_WITH("only an input can be bound", plugin.bind("total", view(other.data(), {3, 2})));
    EXPECT_FAILS_WITH("did you mean \"values\"", plugin.bind("valeus", view(other.data(), {3, 2})));
    EXPECT_FAILS_WITH("is bound to the program's array", std::ignore = plugin.data<double>("values"));
    const OwnArray<float> spread(GetParam(), counting<float>(12));
    plugin.bind("values", view(spread.data(), {3, 2}, 6 * sizeof(float)));
    plugin.step();
    EXPECT_EQ(plugin.read("total").at(2, 1), 9 + 8);
}

TEST_P(Embedding, ReadsAPackedArrayInPlaceAndNeverWritesIt) {
    const OwnArray<float> own(GetParam(), counting<float>(4));
    const auto run = [&](const char* code) {
        PluginOptions small = options({{"values", view(own.data(), {4})}});
        small.size = {1, 1};
        Plugin plugin = Plugin::from_source(code, small);
        plugin.step(2);
        return plugin.read().at(0, 0);
    };
    const double low_bits = static_cast<double>(reinterpret_cast<std::uintptr_t>(own.data()) & 0xFFFFFFU);
    EXPECT_EQ(run("__device__ float pixel(const float* values) { return (unsigned long long)values & 0xFFFFFF; }"),
              low_bits);
    EXPECT_EQ(run("__device__ float pixel(float* values) { return values[2] += 10; }"), 12);
}

TEST_P(Embedding, LendsItsBuffersToAnotherPluginAndToAViewer) {
    const OwnArray<float> own(GetParam(), counting<float>(12));
    Plugin first = Plugin::from_source(adding, options({{"values", view(own.data(), {4, 3})}}));
    first.write("total", view(std::vector<int>(12, 7), {4, 3}));
    first.step();
    const View total = first.view("total");
    EXPECT_EQ(first.data<float>("total"), total.data);
    EXPECT_FAILS_WITH("holds r32f, and was asked for as r32i", std::ignore = first.data<int>("total"));

    Plugin second = Plugin::from_source(adding, options({{"values", total}}));
    {
        const Plugin ended = std::move(first);
    }
    second.step(2);
    EXPECT_EQ(second.read("total").at(3, 2), 2 * 18);
    Viewer viewer("borrowed", {.kind = ViewerKind::browser, .port = 0});
    viewer.show("total", total, {.range = ValueRange{0, 255}});
    EXPECT_EQ(viewer.picture("total").at(3, 2), 18);
}

TEST_P(Embedding, ReloadKeepsBuffersAndTheLastGoodVersionEvenWithSigchldIgnored) {
    const auto before = std::signal(SIGCHLD, SIG_IGN);
    const OwnArray<float> own(GetParam(), counting<float>(12));
    Plugin plugin = Plugin::from_source(adding, options({{"values", view(own.data(), {4, 3})}}));
    plugin.step();
    EXPECT_FAILS_WITH("source.cu:13", plugin.reload(replace_all(adding, "return time", "return tme")));
    plugin.step();
    plugin.reload(replace_all(adding, "+ gain", "- gain"));
    plugin.step(5);
    EXPECT_EQ(plugin.read("total").at(1, 0), 2 - 5);
    std::signal(SIGCHLD, before);
}

TEST_P(Embedding, GivesTheSameValuesInAViewerAsAlone) {
    const OwnArray<float> own(GetParam(), counting<float>(12));
    Plugin plugin = Plugin::from_source(adding, options({{"values", view(own.data(), {4, 3})}}));
    Viewer viewer("driven", {.kind = ViewerKind::browser, .port = 0});
    for (int turn = 0; turn < 300 && viewer.is_open(); ++turn) {
        plugin.step();
        viewer.show(plugin);
    }
    EXPECT_EQ(plugin.read("total").at(1, 0), 300);
    Viewer other("other", {.kind = ViewerKind::browser, .port = 0});
    EXPECT_FAILS_WITH("in another viewer", other.show(plugin));
    EXPECT_EQ(viewer.picture("source").extent(), plugin.picture().extent());
    viewer.remove(plugin);
    other.show(plugin);
    other.remove("source");
    EXPECT_FAILS_WITH("nothing has been shown", std::ignore = other.picture("source"));
    viewer.show(plugin);
    plugin.step();
    EXPECT_EQ(plugin.read("total").at(1, 0), 301);
}

INSTANTIATE_TEST_SUITE_P(Cpu, Embedding, testing::Values(false));
INSTANTIATE_TEST_SUITE_P(Gpu, Embedding, testing::Values(true));

TEST(OpeningPlugins, PoclIsRefusedWhereItWouldAbort) {
    const std::vector<cl::Device> devices = cl::devices();
    const auto pocl = std::ranges::find(devices, cl::DeviceType::cpu, &cl::Device::type);
    if (pocl == devices.end()) GTEST_SKIP() << "PoCL is not installed";
    const auto before = std::signal(SIGCHLD, SIG_IGN);
    EXPECT_FAILS_WITH("ignores SIGCHLD", Plugin("plasma", {.device = static_cast<int>(pocl - devices.begin())}));
    std::signal(SIGCHLD, before);
}

TEST(OpeningPlugins, AdvisesInTheLibrarysOwnWords) {
    EXPECT_FAILS_WITH("use PluginOptions::inputs[\"values\"]",
                      std::ignore = Plugin::from_source(adding, {.backend = Backend::cpu}));
    EXPECT_FAILS_WITH("Backend::opencl runs only .cl files", Plugin("wave", {.backend = Backend::opencl}));
    EXPECT_FAILS_WITH("did you mean \"wave\"", Plugin("wvae"));
}

TEST(OpeningPlugins, RunsOpenClOnABoundArray) {
    const std::vector<float> values = counting<float>(6);
    Plugin plugin =
        Plugin::from_source("float pixel(int2 at, global const float* values) { return 2 * values[3 * at.y + at.x]; }",
                            {.backend = Backend::opencl,
                             .size = Extent{3, 2},
                             .inputs = {{"values", view(values, {3, 2})}},
                             .quiet = true});
    plugin.step();
    EXPECT_EQ(static_cast<const float*>(plugin.view().data)[5], 10);
}

}  // namespace
}  // namespace easel::tests
