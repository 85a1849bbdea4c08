// The library's window, and the GL half of shared textures. Neither needs CUDA.
#include "easel/window.h"

#include <glad/gl.h>

#include <algorithm>
#include <thread>

#include "core/process.h"
#include "core/stopwatch.h"
#include "gl/texture.h"
#include "interop/patterns.h"
#include "support.h"

namespace easel {
namespace {

/// Checks a texture through GL's own conversion to 32 bits, which a wrong internal format or type would upset.
void expect_values(unsigned name, const HostArray& expected) {
    const Format format = expected.format();
    const bool whole = gl::holds_integers(format);
    const bool is_signed = range_of(format.scalar).lowest < 0;
    HostArray found({expected.extent(), 3, {whole ? (is_signed ? Scalar::i32 : Scalar::u32) : Scalar::f32, 4}});
    glGetTextureImage(name, 0, whole ? GL_RGBA_INTEGER : GL_RGBA,
                      whole ? (is_signed ? GL_INT : GL_UNSIGNED_INT) : GL_FLOAT,
                      static_cast<GLsizei>(found.bytes().size()), found.bytes().data());
    tests::expect_bytes(found.converted(format).bytes().data(), expected, "uploaded");
}

TEST(GlTransfers, EveryFormatAndDimensionIsExact) {
    const tests::CheckedContext context;
    for (const std::string channels : {"r", "rg", "rgb", "rgba"}) {
        for (const char* type : {"8", "16", "8u", "16u", "32u", "8i", "16i", "32i", "16f", "32f"}) {
            for (const int dimensions : {2, 3}) {
                const Layout layout{tests::odd_extent(dimensions), dimensions, Format::parse(channels + type)};
                const gl::Texture texture(layout.extent, dimensions, layout.format);
                EXPECT_EQ(gl::TextureRef::describe(texture.name()).layout, layout);
                const HostArray values = tests::pattern(layout, 1);
                texture.ref().upload(values.bytes().data());
                expect_values(texture.name(), values);
                tests::expect_bytes(texture.read_back().bytes().data(), values, "read back");
                texture.ref().clear();
                expect_values(texture.name(), HostArray(layout));
            }
        }
    }
}

TEST(GlTransfers, IgnoreAndKeepTheProgramsPixelSettings) {
    const tests::CheckedContext context;
    const gl::Texture texture({3, 3});
    const gl::Buffer bound(64);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, bound.name());
    glPixelStorei(GL_PACK_ROW_LENGTH, 2);
    const HostArray values = tests::pattern(texture.ref().layout, 1);
    texture.ref().upload(values.bytes().data());
    tests::expect_bytes(texture.read_back().bytes().data(), values, "read back");
    GLint kept = 0;
    glGetIntegerv(GL_PACK_ROW_LENGTH, &kept);
    EXPECT_EQ(kept, 2);
    glGetIntegerv(GL_PIXEL_UNPACK_BUFFER_BINDING, &kept);
    EXPECT_EQ(kept, bound.name());
}

TEST(GlTransfers, TexturesThatCannotBeSharedAreRefused) {
    const tests::CheckedContext context;
    unsigned name = 0;
    EXPECT_FAILS_WITH("not the name of a texture", (void)gl::TextureRef::describe(42));
    glCreateTextures(GL_TEXTURE_CUBE_MAP, 1, &name);
    EXPECT_FAILS_WITH("GL_TEXTURE_1D, 2D or 3D", (void)gl::TextureRef::describe(name));
    glCreateTextures(GL_TEXTURE_2D, 1, &name);
    EXPECT_FAILS_WITH("has no storage", (void)gl::TextureRef::describe(name));
    glTextureStorage2D(name, 1, GL_DEPTH_COMPONENT24, 2, 2);
    EXPECT_FAILS_WITH("internal format 0x81a6", (void)gl::TextureRef::describe(name));
}

/// Sets an environment variable until the end of the scope.
class Variable {
public:
    Variable(const char* name, const std::string& value) : name_(name) {
        if (const char* old = std::getenv(name)) before_ = old;
        setenv(name, value.c_str(), 1);
    }
    ~Variable() { before_ ? setenv(name_, before_->c_str(), 1) : unsetenv(name_); }

private:
    const char* name_;
    std::optional<std::string> before_;
};

template <class Condition>
bool eventually(Condition condition) {
    for (const Stopwatch clock; clock.elapsed_ms() < 60000;
         std::this_thread::sleep_for(std::chrono::milliseconds(10))) {
        if (condition()) return true;
    }
    return false;
}

class LibraryWindow : public testing::Test {
protected:
    void SetUp() override {
        ASSERT_TRUE(eventually([&] { return server_.output().ends_with('\n'); }));
        const std::string output = server_.output();
        const std::size_t line = output.rfind('\n', output.size() - 2) + 1;
        display_.emplace("DISPLAY", ":" + output.substr(line, output.size() - 1 - line));
    }

    /// The dump ends with the window's pixels, as packed BGRA.
    static HostArray on_screen(Extent extent) {
        const std::string dump = run({{"xwd", "-silent", "-name", "test"}}).output;
        HostArray pixels({extent, 2, Format::parse("bgra8")});
        const std::size_t size = pixels.bytes().size();
        std::memcpy(pixels.bytes().data(), &dump.at(dump.size() - size), size);
        return pixels.converted(Format::parse("rgb8"));
    }

private:
    Process server_{{{"sh", "-c", "exec Xvfb -displayfd 1 -screen 0 640x480x24 -noreset -nolisten tcp 2>/dev/null"}}};
    std::optional<Variable> display_;
};

TEST_F(LibraryWindow, ShowsHostArraysExactlyWithRowZeroOnTop) {
    Window window("test", {101, 70});
    for (const char* format : {"rgb8", "r8"}) {
        const HostArray picture = tests::pattern({{101, 70}, 2, Format::parse(format)}, 1);
        const HostArray expected = picture.converted(Format::parse("rgb8"));
        EXPECT_TRUE(eventually([&] {
            window.show(picture);
            return std::ranges::equal(on_screen(window.extent()).bytes(), expected.bytes());
        })) << format;
    }
}

TEST_F(LibraryWindow, ControlsFollowThePointer) {
    Window window("test", {400, 300});
    const HostArray picture({{1, 1}, 2, rgba8});
    float speed = 1;
    bool on = false;
    const auto until = [&](const auto& condition) {
        return eventually([&] {
            window.slider("speed", speed, 0, 8);
            window.checkbox("on", on);
            window.show(picture);
            return condition();
        });
    };
    const auto act = [&](std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(), "xdotool");
        run({arguments});
        int frames = 0;
        until([&] { return ++frames == 5; });
    };
    act({"mousemove", "100", "64"});
    act({"mousedown", "1"});
    act({"mousemove", "390", "64"});
    EXPECT_TRUE(until([&] { return speed == 8; }));
    act({"mouseup", "1", "mousemove", "40", "97"});
    act({"mousedown", "1"});
    act({"mouseup", "1"});
    EXPECT_TRUE(until([&] { return on; }));
    act({"keydown", "ctrl+q"});
    EXPECT_TRUE(until([&] { return !window.is_open(); }));
}

TEST_F(LibraryWindow, ClosesAfterTheFramesAskedForAtAFixedStep) {
    const Variable frames("EASEL_FRAMES", "3");
    Window window("test", {8, 8});
    std::vector<float> times;
    while (window.is_open() && times.size() < 9) {
        times.push_back(window.time_s());
        window.show(HostArray({{1, 1}, 2, rgba8}));
    }
    EXPECT_EQ(times, (std::vector{0.0f, 1 / 60.0f, 2 / 60.0f}));
}

TEST_F(LibraryWindow, MisuseIsRefused) {
    EXPECT_FAILS_WITH("cannot be 0x8", Window("test", {0, 8}));
    EXPECT_FAILS_WITH("EASEL_FRAMES is \"soon\"", const Variable frames("EASEL_FRAMES", "soon");
                      Window("test", {8, 8}));
    Window window("test", {8, 8});
    int count = 0;
    EXPECT_FAILS_WITH("one at a time", Window("second", {8, 8}));
    EXPECT_FAILS_WITH("cannot be shown", window.show(HostArray()));
    EXPECT_FAILS_WITH("cannot go from 5 to 1", window.slider("count", count, 5, 1));
    std::thread([&] { EXPECT_FAILS_WITH("the thread that made it", window.button("go")); }).join();
}

}  // namespace
}  // namespace easel
