#include <algorithm>
#include <cstdlib>
#include <future>

#include "easel/io.h"
#include "io/video_index.h"
#include "record/recorder.h"
#include "render_monitor.h"
#include "support.h"

namespace easel::tests {
namespace {

using As = engine::Download::As;

HostArray grey(int level, Extent extent = {33, 17}) {
    HostArray frame({extent, 2, rgba8});
    std::ranges::fill(frame.bytes(), static_cast<std::byte>(level));
    return frame;
}

/// Notes each frame's first byte, once it is let go.
class HeldSink final : public record::Sink {
public:
    HeldSink(std::shared_future<void> release, std::vector<int>& seen) : release_(std::move(release)), seen_(seen) {}

    void write(ArrayView pixels, const record::FrameLabel& /*label*/) override {
        release_.wait();
        seen_.push_back(static_cast<int>(pixels.bytes[0]));
    }
    std::string finish(record::Ending /*ending*/) override { return "memory"; }

private:
    std::shared_future<void> release_;
    std::vector<int>& seen_;
};

TEST(Pipeline, HoldsAFewFramesWhileItsSinkIsStuckAndLosesNone) {
    std::promise<void> release;
    std::vector<int> seen;
    record::Pipeline pipeline(std::make_unique<HeldSink>(release.get_future(), seen), 0);
    const auto push = [&](int level) {
        const HostArray frame = grey(level);
        return pipeline.push({frame.bytes().data(), frame.layout()}, As::stored, {level});
    };
    int pushed = 0;
    while (pushed < 100 && pipeline.has_room()) push(pushed++);
    EXPECT_EQ(pushed, 3);
    release.set_value();
    EXPECT_TRUE(push(3));
    pipeline.close(record::Ending::complete);
    EXPECT_FALSE(push(4));
    EXPECT_EQ(pipeline.wait().written, 4);
    EXPECT_EQ(seen, (std::vector{0, 1, 2, 3}));
}

TEST(Progress, GivesTheTimeLeftAndFitsTheTerminal) {
    EXPECT_EQ(app::progress_line({"frames", 250, 1000}, 5, 76),
              "[#####...............] 250/1000 frames, 5.00 a second, 2 min 30 s left");
    EXPECT_EQ(app::progress_line({"frames", 250, 1000}, 5, 12), "250/1000 fra");
}

void add_when_there_is_room(record::Recorder& recorder, const HostArray& frame) {
    while (!recorder.has_room() && !recorder.status().done) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    EXPECT_TRUE(recorder.add(frame));
}

record::Recorder::Status when_done(const record::Recorder& recorder) {
    while (!recorder.status().done) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return recorder.status();
}

TEST(Recorder, MakesAnMp4AndKeepsItWhenTheSizeChanges) {
    if (find_program("ffmpeg").empty()) GTEST_SKIP() << "ffmpeg is not installed";
    const TemporaryFolder folder;
    write_file(folder / "take.mp4", "precious");
    record::Recorder recorder(folder / "take", 30);
    for (int frame = 0; frame < 10; ++frame) add_when_there_is_room(recorder, grey(100));
    add_when_there_is_room(recorder, grey(100, {8, 8}));
    const record::Recorder::Status status = when_done(recorder);
    EXPECT_TRUE(status.error.starts_with("frame 10 is 8x8")) << status.error;
    EXPECT_EQ(status.kept_in, shown_path(folder / "take-2.mp4"));
    const io::VideoIndex video = io::index_video(recorder.path());
    EXPECT_EQ(video.count, 10);
    EXPECT_EQ(video.fps, 30);
    EXPECT_NEAR(read_array(recorder.path()).array.at(33, 17), 100, 2);
}

TEST(Recorder, MakesPicturesWithoutFfmpeg) {
    const TemporaryFolder folder;
    const std::string path = std::getenv("PATH");
    setenv("PATH", folder.path().c_str(), 1);
    record::Recorder recorder(folder / "take", 30);
    setenv("PATH", path.c_str(), 1);
    for (int frame = 0; frame < 10; ++frame) add_when_there_is_room(recorder, grey(frame));
    recorder.finish();
    EXPECT_FALSE(recorder.add(grey(10)));
    EXPECT_EQ(when_done(recorder).written, 10);
    EXPECT_EQ(read_array(folder / "take/frame_00009.png").array.at(32, 16), 9);
}

TEST(Recorder, HoldsEachPictureForAsLongAsItWasShown) {
    const TemporaryFolder folder;
    const std::string path = std::getenv("PATH");
    setenv("PATH", folder.path().c_str(), 1);
    double now_s = 0;
    record::Recorder recorder(folder / "take", 10, [&] { return now_s; });
    setenv("PATH", path.c_str(), 1);
    for (const auto& [time_s, level] : {std::pair{5.0, 1}, {5.3, 2}, {5.31, 3}, {5.7, 4}}) {
        now_s = time_s;
        add_when_there_is_room(recorder, grey(level));
    }
    now_s = 5.9;
    recorder.finish();
    EXPECT_EQ(when_done(recorder).written, 9);
    for (int frame = 0; const int level : {1, 1, 1, 2, 3, 3, 3, 4, 4})
        EXPECT_EQ(read_array(folder / fmt::format("take/frame_{:05}.png", frame++)).array.at(0, 0), level);
    EXPECT_FALSE(fs::exists(folder / "take/frame_00009.png"));
}

}  // namespace
}  // namespace easel::tests
