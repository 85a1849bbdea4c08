#include "present/presenter.h"

#include <cmath>

#include "control/session.h"
#include "core/files.h"
#include "flags.h"
#include "gl/framebuffer.h"
#include "usage.h"

namespace easel::present {
namespace {

struct Way {
    backend::Kind backend;
    Path path;
};

/// One suite for every way in which a picture reaches GL.
class Presenting : public testing::TestWithParam<Way> {
protected:
    void SetUp() override {
        if (GetParam().backend == backend::Kind::cuda) {
            EASEL_NEEDS_GPU();
        }
        context_.emplace();
    }

    void start(const std::string& code) {
        write_file(folder_ / "k.cu", code);
        const app::SharedPlugin opened =
            app::prepare({.plugin = folder_ / "k.cu", .backend = GetParam().backend}, plugin::ScreenStorage::display);
        presenter_.emplace(GetParam().path, opened->device().cuda_ordinal());
        session_.emplace("", std::make_shared<control::Log>(), 60);
        session_->add(opened);
        session_->refresh();
    }

    HostArray show(Extent size) {
        const gl::Framebuffer target(size);
        session_->set_window(size);
        while (presenter_->extent() != size) {
            if (!session_->take_picture({[&](const Picture& picture) { presenter_->accept(picture); }}, 20000))
                throw Error("no picture came");
        }
        presenter_->draw({0, 0, size.width, size.height});
        return gl::read_framebuffer(size);
    }

    /// Red is x, and green is the row as stored.
    void expect_ramp(Extent size, bool flipped) {
        const HostArray shown = show(size);
        for (int y = 0; y < size.height; ++y) {
            for (int x = 0; x < size.width; ++x) {
                ASSERT_EQ(shown.at(x, y, 0, 0), x) << x << ", " << y;
                ASSERT_EQ(shown.at(x, y, 0, 1), flipped ? size.height - 1 - y : y) << x << ", " << y;
                ASSERT_EQ(shown.at(x, y, 0, 2), 128) << x << ", " << y;
            }
        }
    }

    static constexpr const char* ramp =
        "__device__ float3 pixel(int2 at) { return {at.x / 255.0f, at.y / 255.0f, 0.5f}; }";

private:
    TemporaryFolder folder_;
    std::optional<tests::CheckedContext> context_;
    std::optional<Presenter> presenter_;
    std::optional<control::Session> session_;
};

TEST_P(Presenting, ShowsExactPixelsWithRowZeroOnTopAtEverySize) {
    start(ramp);
    for (const Extent size : {Extent{1, 1}, {101, 70}, {256, 3}, {3, 255}}) expect_ramp(size, false);
}

TEST_P(Presenting, ConvertsAndFlipsOtherFormats) {
    start(std::string("/* easel\nflip = true\nformat = \"rgba32f\"\n*/\n") + ramp);
    for (const Extent size : {Extent{1, 1}, {101, 70}, {64, 48}}) expect_ramp(size, true);
}

TEST_P(Presenting, FindsAnAutomaticRange) {
    start(
        "/* easel\nrange = \"auto\"\n*/\n__device__ float pixel(int2 at) { return at.y == 1 ? INFINITY : 4.0f * at.x - "
        "300; }");
    const HostArray shown = show({256, 3});
    for (int x = 0; x < 256; ++x) ASSERT_EQ(shown.at(x), x);
}

TEST_P(Presenting, TwoHundredResizesLeakNothing) {
    start(ramp);
    const auto resize_often = [&] {
        for (int i = 0; i < 200; ++i) show({300 + i * 37 % 400, 200 + i * 53 % 300});
        expect_ramp({128, 128}, false);
        return tests::Usage::now(GetParam().backend == backend::Kind::cuda);
    };
    // The first round fills the drivers' pools.
    const tests::Usage before = resize_often();
    resize_often().expect_no_growth_since(before, "200 resizes");
}

std::string name_of_way(const testing::TestParamInfo<Way>& test) { return std::string(name_of(test.param.path)); }

INSTANTIATE_TEST_SUITE_P(Cpu, Presenting, testing::Values(Way{backend::Kind::cpu, Path::copy}), name_of_way);
INSTANTIATE_TEST_SUITE_P(Gpu, Presenting,
                         testing::Values(Way{backend::Kind::cuda, Path::surface}, Way{backend::Kind::cuda, Path::pbo},
                                         Way{backend::Kind::cuda, Path::copy}),
                         name_of_way);

TEST(Presenter, AutomaticFallsBackWithAReasonAndAnExplicitPathDoesNot) {
    const tests::CheckedContext context;
    const Presenter presenter(Path::automatic, std::nullopt);
    EXPECT_EQ(presenter.path(), Path::copy);
    EXPECT_NE(presenter.fallback_reason().find("not running on CUDA"), std::string::npos);
    EXPECT_FAILS_WITH("surface cannot work", Presenter(Path::surface, std::nullopt));
}

TEST(Presenter, RefusesAPictureLargerThanGlTakes) {
    const tests::CheckedContext context;
    EXPECT_FAILS_WITH("pixels a side", gl::Texture({1 << 20, 1}));
}

TEST(DebugLog, CatchesAMisuseOfGl) {
    tests::CheckedContext context;
    glBindTexture(GL_TEXTURE_2D, 12345);
    EXPECT_EQ(context.log.take().size(), 1U);
    EXPECT_FAILS_WITH("binding: OpenGL error 0x0502", gl::check("binding"));
}

}  // namespace
}  // namespace easel::present
