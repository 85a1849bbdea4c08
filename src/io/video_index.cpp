#include "io/video_index.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>

#include "core/fail.h"
#include "core/pipe.h"
#include "core/text.h"
#include "io/ffmpeg.h"

namespace easel::io {
namespace {

struct Report {
    std::string text;  ///< Lines of `key=value`.
    std::string complaint;

    /// Calls `visit(key, value)` for each line.
    template <class Visit>
    void for_each(Visit visit) const {
        for (const std::string_view line : split(text, '\n')) {
            if (const std::size_t equals = line.find('='); equals != std::string_view::npos)
                visit(line.substr(0, equals), line.substr(equals + 1));
        }
    }
};

Report probe(const fs::path& file, std::string_view entries) {
    Command command = ffmpeg_command(require_program("ffprobe", "reading " + shown_path(file)));
    add_words(command, "-threads 0 -select_streams V:0 -of default=noprint_wrappers=1 -show_entries");
    add_words(command, entries);
    add_video_input(command, file);
    Pipe pipe = make_pipe();
    command.output = pipe.writing.get();
    Process ffprobe(command);
    pipe.writing = {};
    Report report;
    std::array<char, 16384> block{};
    for (ssize_t got = 0; (got = read(pipe.reading.get(), block.data(), block.size())) != 0;) {
        if (got < 0 && errno != EINTR) break;
        report.text.append(block.data(), std::max<ssize_t>(got, 0));
    }
    const Outcome outcome = ffprobe.wait();
    const std::string complaint = replace_all(ffmpeg_complaint(outcome), ffmpeg_url(file) + ": ", "");
    if (outcome.exit_code != 0) fail("{}: it cannot be read as a video: {}", shown_path(file), complaint);
    if (ffmpeg_logged_error(outcome)) report.complaint = complaint;
    return report;
}

/// 0 unless it is a positive fraction, such as 30000/1001.
double fraction(std::string_view text) {
    const std::vector<std::string_view> parts = split(text, '/');
    const double value =
        parts.size() == 2 ? parse_number(parts[0]).value_or(0) / parse_number(parts[1]).value_or(0) : 0;
    return std::isfinite(value) && value > 0 ? value : 0;
}

struct Listing {
    std::int64_t count = 0;
    std::vector<std::int64_t> stamps;  ///< Sorted; empty unless every frame has its own.
    std::vector<std::int64_t> key_stamps;
};

Listing list_frames(const Report& report) {
    Listing listing;
    std::optional<std::int64_t> stamp;
    report.for_each([&](std::string_view key, std::string_view value) {
        if (key == "pts" || key == "best_effort_timestamp") {
            if (std::from_chars(value.begin(), value.end(), stamp.emplace()).ec != std::errc()) stamp.reset();
        }
        // A packet's flags follow its stamp. D marks one that an edit list cuts away.
        if (key == "best_effort_timestamp" || (key == "flags" && !contains(value, "D"))) {
            ++listing.count;
            if (stamp) listing.stamps.push_back(*stamp);
            if (stamp && contains(value, "K")) listing.key_stamps.push_back(*stamp);
        }
    });
    std::ranges::sort(listing.stamps);
    std::ranges::sort(listing.key_stamps);
    if (std::cmp_not_equal(listing.stamps.size(), listing.count) ||
        std::ranges::adjacent_find(listing.stamps) != listing.stamps.end())
        listing.stamps.clear();
    return listing;
}

/// The first of the stated rates that puts every frame within half a frame of its stamp; else the mean rate.
void settle_rate(VideoIndex& index, const std::vector<std::int64_t>& stamps, std::array<double, 2> stated) {
    const auto seconds_to = [&](std::size_t frame) {
        return (static_cast<double>(stamps[frame]) - static_cast<double>(stamps[0])) * index.tick_s;
    };
    const auto fits = [&](double fps) {
        for (std::size_t frame = 0; frame < stamps.size(); ++frame) {
            if (std::abs(seconds_to(frame) * fps - static_cast<double>(frame)) > 0.5) return false;
        }
        return fps > 0;
    };
    if (const auto* rate = std::ranges::find_if(stated, fits); rate != stated.end()) {
        index.fps = *rate;
        return;
    }
    if (stamps.size() < 2 || index.tick_s == 0) fail("{}: it does not say its frame rate", shown_path(index.file));
    index.fps = static_cast<double>(stamps.size() - 1) / seconds_to(stamps.size() - 1);
    if (!fits(index.fps)) {
        index.notes.push_back(fmt::format("{}: its frames are unevenly spaced, and are played evenly, {:.4g} a second",
                                          shown_path(index.file), index.fps));
    }
}

/// Players take a stream that does not name its matrix for BT.709 if it is larger than standard definition.
void guess_matrix(VideoIndex& index, std::string_view pixel_format, std::string_view colour_space) {
    const bool is_yuv =
        std::ranges::any_of(std::array{"yu", "yv", "uy", "nv", "p0", "p2", "p4", "y2", "ayuv", "vuy", "xv"},
                            [&](const char* start) { return pixel_format.starts_with(start); });
    if (!is_yuv || !is_one_of(colour_space, {"", "unknown", "reserved"})) return;
    const auto [shorter, longer] = std::minmax(index.layout.extent.width, index.layout.extent.height);
    // Below that, players and ffmpeg's own encoding agree on BT.601.
    if (longer < 1280 && shorter <= 576) return;
    index.matrix = "bt709";
    index.notes.push_back(fmt::format(
        "{}: it does not say its colour matrix, so BT.709 is guessed from its size; if it is BT.601, tag it with "
        "`ffmpeg -i IN -c copy -colorspace bt470bg OUT.mkv`",
        shown_path(index.file)));
}

/// WebM keeps alpha in a stream beside the picture's, which only libvpx decodes.
void choose_alpha_decoder(VideoIndex& index, std::string_view codec) {
    if (codec != "vp8" && codec != "vp9") return;
    const std::string_view decoder = codec == "vp8" ? "libvpx" : "libvpx-vp9";
    Command command = ffmpeg_command(require_program("ffmpeg", "reading " + shown_path(index.file)));
    add_words(command, "-decoders");
    if (contains(run(command).output, fmt::format(" {} ", decoder))) {
        index.decoder = decoder;
    } else {
        index.notes.push_back(fmt::format("{}: its alpha is dropped, since this ffmpeg has no {} decoder",
                                          shown_path(index.file), decoder));
    }
}

/// `aspect` is a pixel's width over its height, or 0 if the file does not say.
void note_pixel_aspect(VideoIndex& index, double aspect) {
    const Extent stored = index.layout.extent;
    const long shown_width = std::lround(stored.width * aspect);
    if (aspect == 0 || shown_width == stored.width) return;
    index.notes.push_back(
        fmt::format("{0}: its pixels are not square, so the stored {1} that is read has another shape than the {2}x{3} "
                    "that players show; to stretch it, use `ffmpeg -i IN -vf scale={2}:{3},setsar=1 OUT.mkv`",
                    shown_path(index.file), to_string(stored), shown_width, stored.height));
}

}  // namespace

bool is_video(const fs::path& file) {
    const std::string extension = lowercase(file.extension().string()) + " ";
    std::error_code ignored;
    if (!fs::is_regular_file(file, ignored) || (file.has_extension() && contains(".raw .bin .vol ", extension)))
        return false;
    std::string start = start_of_file(file, 12);
    start.resize(12);
    const auto starts = [&](std::string_view signature) { return start.starts_with(signature); };
    // A HEIC is a still picture in tiles, of which ffmpeg gives one or none.
    if (start.substr(4, 7) == "ftyphei" || (start.substr(4) == "ftypmif1" && extension != ".avif ")) return false;
    return start.substr(4, 4) == "ftyp" || (starts("RIFF") && start.ends_with("AVI ")) ||
           std::ranges::any_of(std::array{"\x1A\x45\xDF\xA3", "GIF87a", "GIF89a", "YUV4MPEG2"}, starts) ||
           (file.has_extension() &&
            contains(".mp4 .m4v .mov .mkv .webm .avi .ts .mts .m2ts .mpg .mpeg .wmv .flv .ogv .mxf ", extension));
}

void add_video_input(Command& command, const fs::path& file) {
    add_words(command,
              "-protocol_whitelist file -format_whitelist "
              "mov,matroska,avi,gif,yuv4mpegpipe,mpegts,mpeg,mpegvideo,asf,flv,ogg,mxf -i");
    command.arguments.push_back(ffmpeg_url(file));
}

VideoIndex index_video(const fs::path& file) {
    // The side data holds the rotation, which ffprobe 4 cannot be asked for alone.
    const Report report = probe(file,
                                "packet=pts,flags:format=format_name:stream_side_data_list:stream_tags=alpha_mode:"
                                "stream=codec_name,width,height,pix_fmt,r_frame_rate,avg_frame_rate,time_base,"
                                "color_space,sample_aspect_ratio");
    std::map<std::string_view, std::string_view> facts;
    report.for_each([&](std::string_view key, std::string_view value) { facts[key] = value; });
    const auto number = [&](std::string_view key) { return static_cast<int>(parse_number(facts[key]).value_or(0)); };
    Extent extent{number("width"), number("height")};
    if (extent.width < 1 || extent.height < 1) fail("{}: it has no picture stream that can be read", shown_path(file));
    const bool is_turned = std::abs(number("rotation")) % 180 == 90;
    if (is_turned) std::swap(extent.width, extent.height);
    const bool deep = facts["pix_fmt"].ends_with("le") || facts["pix_fmt"].ends_with("be");
    VideoIndex index{.file = file,
                     .layout = {extent, 2, {deep ? Scalar::u16 : Scalar::u8, 4, Encoding::normalized}},
                     .tick_s = fraction(facts["time_base"])};
    guess_matrix(index, facts["pix_fmt"], facts["color_space"]);
    if (number("TAG:alpha_mode") == 1 || number("TAG:ALPHA_MODE") == 1)
        choose_alpha_decoder(index, facts["codec_name"]);
    const double aspect = fraction(replace_all(facts["sample_aspect_ratio"], ":", "/"));
    note_pixel_aspect(index, is_turned && aspect > 0 ? 1 / aspect : aspect);

    // Elsewhere a packet need not be a frame, and a seek need not land on a key frame.
    const std::string_view container = facts["format_name"];
    Listing listing = list_frames(report);
    if ((container.starts_with("mov") || container.starts_with("matroska")) && facts["codec_name"] != "vp8" &&
        !listing.stamps.empty() && report.complaint.empty()) {
        index.stamps = listing.stamps;
        for (const std::int64_t key : listing.key_stamps)
            index.key_frames.push_back(std::ranges::lower_bound(index.stamps, key) - index.stamps.begin());
    } else {
        const Report decoded = probe(file, "frame=best_effort_timestamp");
        listing = list_frames(decoded);
        if (!decoded.complaint.empty()) {
            index.notes.push_back(fmt::format("{}: it is damaged or cut short, and {} frames could be read: {}",
                                              shown_path(file), listing.count, decoded.complaint));
        }
    }
    index.count = listing.count;
    if (index.count == 0) fail("{}: it has no frames that can be read", shown_path(file));
    settle_rate(index, listing.stamps, {fraction(facts["r_frame_rate"]), fraction(facts["avg_frame_rate"])});
    return index;
}

}  // namespace easel::io
