#include "io/video_writer.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "core/fail.h"
#include "core/option_names.h"
#include "core/text.h"
#include "io/ffmpeg.h"

namespace easel::io {
namespace {

/// A GIF's delays are in hundredths of a second, and viewers take one hundredth for ten.
constexpr double fastest_gif_fps = 50;

/// Without full_chroma_inp, the last column of an odd width takes half its colour from outside the picture.
constexpr std::string_view to_bt709 =
    "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd+full_chroma_inp,"
    "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv";
/// Says in the file how its colours were encoded, so that players need not guess from the size. Newer releases of
/// ffmpeg take that from `setparams` alone.
constexpr std::string_view bt709_tags =
    "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv";

/// The best that this ffmpeg has. Some distributions leave libx264 out, and list a libopenh264 that cannot start.
std::string_view mp4_encoder() {
    const std::string ffmpeg = find_program("ffmpeg");
    static std::mutex mutex;
    static std::map<std::string, std::string_view> known{{"", "libx264"}};
    const std::lock_guard lock(mutex);
    if (known.contains(ffmpeg)) return known[ffmpeg];
    for (const std::string_view encoder : {"libx264", "libopenh264", "mpeg4"}) {
        Command trial = ffmpeg_command(ffmpeg);
        add_words(trial,
                  fmt::format("-f rawvideo -video_size 64x64 -i /dev/zero -frames:v 1 -c:v {} -f null -", encoder));
        if (run(trial).exit_code == 0) return known[ffmpeg] = encoder;
    }
    // Something else is wrong, and the real run will say what.
    return "libx264";
}

std::string mp4_encoder_words(const VideoOptions& options) {
    const std::string_view encoder = mp4_encoder();
    if (encoder == "libx264") return fmt::format("libx264 -crf 18 -preset {}", options.live ? "superfast" : "medium");
    // Away from a key frame, OpenH264 takes a change in colour alone for a still background, and drops it.
    return encoder == "mpeg4" ? "mpeg4 -q:v 2" : "libopenh264 -qmin 18 -qmax 18 -g 2";
}

std::string encoding_words(const VideoOptions& options, Extent extent) {
    switch (options.type) {
        case VideoType::mp4: {
            const int right = extent.width % 2;
            const int bottom = extent.height % 2;
            const std::string padding =
                right + bottom == 0
                    ? ""
                    : fmt::format("pad=iw+{0}:ih+{1},fillborders=right={0}:bottom={1}:mode=smear,", right, bottom);
            return fmt::format("-vf {}{} -pix_fmt yuv420p {} -c:v {} -movflags +faststart -f mp4", padding, to_bt709,
                               bt709_tags, mp4_encoder_words(options));
        }
        case VideoType::webm:
            return fmt::format("-vf {} -pix_fmt {} {} -c:v libvpx-vp9 -crf 22 -b:v 0 -row-mt 1 -cpu-used 4 -f webm",
                               to_bt709, options.alpha ? "yuva420p" : "yuv420p", bt709_tags);
        default:
            // One palette for the whole would keep every frame in memory until the last.
            return "-vf split[a][b];[a]palettegen=stats_mode=single:reserve_transparent=0[p];[b][p]paletteuse=new=1 "
                   "-gifflags 0 -f gif";
    }
}

}  // namespace

std::optional<VideoType> video_type_of(const fs::path& path) {
    const std::string extension = lowercase(path.extension().string());
    if (extension == ".mp4") return VideoType::mp4;
    if (extension == ".webm") return VideoType::webm;
    if (extension == ".gif") return VideoType::gif;
    return std::nullopt;
}

std::vector<std::string> check_video(const VideoOptions& options, Extent extent) {
    constexpr int longest_side = 16384;
    if (std::max(extent.width, extent.height) > longest_side)
        fail("a video's side may be {} at most, and this is {}; save a sequence", longest_side, to_string(extent));
    constexpr double fastest_webm_fps = 1000;
    if (options.type == VideoType::webm && options.fps > fastest_webm_fps)
        fail("WebM holds {} frames a second at most, not {}; lower {}, or use .mp4", fastest_webm_fps, options.fps,
             option_text(Option::fps));
    std::vector<std::string> notes;
    const Extent even{extent.width + extent.width % 2, extent.height + extent.height % 2};
    if (options.type == VideoType::mp4 && even != extent) {
        notes.push_back(
            fmt::format("MP4 needs even sides, so the edge of {} is repeated to make {}; .webm keeps the size",
                        to_string(extent), to_string(even)));
    }
    if (options.type == VideoType::mp4 && mp4_encoder() == "mpeg4")
        notes.emplace_back(
            "this ffmpeg cannot encode H.264, so the MP4 holds MPEG-4 Part 2, which browsers do not play; they play "
            ".webm");
    if (options.type == VideoType::gif && options.fps > fastest_gif_fps) {
        notes.push_back(
            fmt::format("a GIF plays {0} frames a second at most, so this one is slowed from {1}; use {2} {0}",
                        fastest_gif_fps, options.fps, option_text(Option::fps)));
    }
    if (options.alpha && options.type != VideoType::webm) notes.emplace_back("alpha is dropped; .webm keeps it");
    return notes;
}

VideoWriter::VideoWriter(const fs::path& path, const VideoOptions& options, Extent extent) : path_(path), file_(path) {
    Command command = ffmpeg_command(require_program("ffmpeg", "writing " + shown_path(path)));
    const bool keeps_alpha = options.alpha && options.type == VideoType::webm;
    add_words(command,
              fmt::format("-xerror -f rawvideo -pixel_format {} -video_size {} -framerate {:.6f} -i pipe:0",
                          keeps_alpha ? "rgba" : "rgb0", to_string(extent),
                          options.type == VideoType::gif ? std::min(options.fps, fastest_gif_fps) : options.fps));
    add_words(command, encoding_words(options, extent));
    add_words(command, "-fflags +bitexact -y");
    command.arguments.push_back(ffmpeg_url(file_.draft()));
    Pipe pipe = make_pipe();
    command.input = pipe.reading.get();
    ffmpeg_.emplace(command);
    frames_ = std::move(pipe.writing);
}

void VideoWriter::fail_with(const Outcome& outcome) const {
    fail("cannot write {}: ffmpeg: {}", shown_path(path_),
         replace_all(ffmpeg_complaint(outcome), ffmpeg_url(file_.draft()), "the file"));
}

void VideoWriter::write(ArrayView frame) {
    if (write_all(frames_.get(), frame.bytes) == 0) return;
    frames_ = {};
    fail_with(ffmpeg_->wait());
}

PendingFile& VideoWriter::finish() {
    frames_ = {};
    // Some releases exit with 0 after they have failed to write the end of the file.
    if (const Outcome outcome = ffmpeg_->wait(); outcome.exit_code != 0 || ffmpeg_logged_error(outcome))
        fail_with(outcome);
    return file_;
}

}  // namespace easel::io
