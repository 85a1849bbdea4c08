#include "core/fail.h"
#include "core/files.h"
#include "engine/video_feed.h"
#include "io/ffmpeg.h"
#include "io/reading.h"
#include "io/video_reader.h"
#include "io/video_writer.h"

namespace easel::tests {
namespace {

constexpr int frame_count = 120;
constexpr double fps = 25;

class Video : public testing::Test {
protected:
    void SetUp() override {
        if (find_program("ffmpeg").empty()) GTEST_SKIP() << "ffmpeg is not installed";
    }

    /// Encodes a clip, and has ffmpeg decode all of it in order, as the reference.
    io::VideoIndex make(const std::string& name, std::string_view encoding) {
        ffmpeg(
            fmt::format("-f lavfi -i testsrc=size=32x24:rate={} -frames:v {} {} {}", fps, frame_count, encoding, name));
        return adopt(name);
    }

    io::VideoIndex adopt(const std::string& name) {
        ffmpeg(fmt::format("-i {} -fps_mode passthrough -pix_fmt rgba -f rawvideo -y reference", name));
        reference_ = read_file(folder_ / "reference");
        return io::index_video(folder_ / name);
    }

    void ffmpeg(std::string_view words) const {
        Command command = io::ffmpeg_command("ffmpeg");
        command.folder = folder_.path();
        io::add_words(command, words);
        const Outcome outcome = run(command);
        ASSERT_EQ(outcome.exit_code, 0) << outcome.output;
    }

    [[nodiscard]] bool is_frame(const HostArray& pixels, std::int64_t frame) const {
        const std::string_view bytes(reinterpret_cast<const char*>(pixels.bytes().data()), pixels.bytes().size());
        return bytes == reference_.substr(frame * bytes.size(), bytes.size());
    }

    void check_seeks(const io::VideoIndex& video) const {
        EXPECT_EQ(video.count * video.layout.size_bytes(), reference_.size());
        EXPECT_EQ(video.fps, fps);
        io::VideoReader reader(video);
        for (const std::int64_t frame : {video.count - 1, 40L, 41L, 39L, 99L, 0L})
            EXPECT_TRUE(is_frame(reader.read(frame), frame)) << frame;
    }

    const TemporaryFolder& folder() const { return folder_; }

private:
    TemporaryFolder folder_;
    std::string reference_;
};

TEST_F(Video, SeeksExactlyAmongOpenGroupsOfBFrames) {
    const io::VideoIndex video = make("a.mp4", "-g 20 -bf 3 -x264-params open-gop=1:b-adapt=0:scenecut=0");
    EXPECT_GT(video.key_frames.size(), 4U);
    check_seeks(video);
}

TEST_F(Video, SeeksExactlyWhenTheStampsStartLate) { check_seeks(make("a.mkv", "-g 20 -output_ts_offset 7")); }

TEST_F(Video, SeeksExactlyWithNoIndex) { check_seeks(make("a.ts", "-g 20 -bf 2")); }

TEST_F(Video, LeavesOutWhatAnEditListCuts) {
    make("a.mp4", "-g 20");
    ffmpeg("-ss 0.28 -i a.mp4 -c copy cut.mp4");
    const io::VideoIndex video = adopt("cut.mp4");
    EXPECT_EQ(video.count, frame_count - 7);
    check_seeks(video);
}

TEST_F(Video, AFileThatShrinksGivesAnErrorAndNoWrongFrame) {
    io::VideoReader reader(make("a.mkv", "-c:v ffv1"));
    fs::resize_file(folder() / "a.mkv", fs::file_size(folder() / "a.mkv") / 2);
    EXPECT_FAILS_WITH("of 120 cannot be decoded", std::ignore = reader.read(110));
    EXPECT_TRUE(is_frame(reader.read(3), 3));
}

TEST_F(Video, UntaggedHighDefinitionIsBt709) {
    const auto flat = [&](int width, std::string_view yuv) {
        std::string file = fmt::format("YUV4MPEG2 W{} H2 F25:1 C444\nFRAME\n", width);
        for (const char level : yuv) file.append(2 * width, level);
        write_file(folder() / "a.y4m", file);
        return read_array(folder() / "a.y4m");
    };
    const auto expect_red = [](const ReadResult& result) {
        for (int c = 0; c < 3; ++c) EXPECT_NEAR(result.array.at(1, 1, 0, c), c == 0 ? 191 : 0, 2);
    };
    // The red of 75% colour bars, under BT.709 and under BT.601.
    const ReadResult guessed = flat(1280, "\x33\x6D\xD4");
    expect_red(guessed);
    EXPECT_NOTE("BT.709 is guessed", guessed);
    expect_red(flat(720, "\x41\x64\xD4"));

    flat(1280, "\x41\x64\xD4");
    ffmpeg("-i a.y4m -vf setparams=colorspace=bt470bg -colorspace bt470bg -c:v ffv1 tagged.mkv");
    const ReadResult tagged = read_array(folder() / "tagged.mkv");
    expect_red(tagged);
    EXPECT_THAT(tagged.notes, testing::IsEmpty());
}

TEST_F(Video, OurWebmComesBackWithItsAlpha) {
    HostArray frame({{16, 16}, 2, rgba8});
    io::VideoWriter writer(folder() / "a.webm", {.type = io::VideoType::webm, .fps = fps, .alpha = true}, {16, 16});
    for (const int level : {60, 200}) {
        std::ranges::fill(frame.bytes(), static_cast<std::byte>(level));
        writer.write(frame);
    }
    writer.finish().publish();
    io::VideoReader reader(io::index_video(folder() / "a.webm"));
    EXPECT_NEAR(reader.read(1).at(8, 8, 0, 3), 200, 2);
    EXPECT_NEAR(reader.read(0).at(8, 8, 0, 3), 60, 2);
}

TEST_F(Video, PixelsThatAreNotSquareKeepTheirSizeWithANote) {
    const ReadResult result = read_bytes("YUV4MPEG2 W6 H2 F25:1 A4:3 Cmono\nFRAME\n" + std::string(12, 'x'));
    EXPECT_EQ(layout_of(result), "6x2 rgba8");
    EXPECT_NOTE("the stored 6x2 that is read has another shape than the 8x2", result);
}

TEST_F(Video, AFeedTooLongToKeepIsExactInBothDirections) {
    // At 8 MB a frame it does not fit the feed's memory. Each frame is one grey, which is its number.
    ffmpeg(
        "-f lavfi -i color=size=2x2:rate=25,format=gray,geq=lum=N,scale=1024:512:flags=neighbor -frames:v 80 "
        "-c:v ffv1 -g 1 a.mkv");
    const auto feed = engine::make_video_feed(io::index_video(folder() / "a.mkv"),
                                              [](HostArray& array) { array = array.converted({Scalar::f32, 4}); });
    const engine::Feed::Frame held = feed->at(0);
    const auto check = [&](int step) {
        const engine::Feed::Frame frame = feed->at(step / fps);
        EXPECT_EQ(frame.index, (step + 80) % 80);
        EXPECT_FLOAT_EQ(frame.contents->at(1023, 511, 0, 1), frame.index / 255.0f);
    };
    for (int step = 0; step < 85; step += 3) check(step);
    for (int step = 3; step > -40; --step) check(step);
    EXPECT_EQ(held.contents->at(5, 5), 0);
}

}  // namespace
}  // namespace easel::tests
