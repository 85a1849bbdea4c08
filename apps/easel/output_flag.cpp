#include <algorithm>
#include <cmath>
#include "core/text.h"
#include "io/ffmpeg.h"
#include "render.h"

namespace easel::app {
namespace {

using record::Output;
using record::Sequence;

constexpr std::string_view digit_chars = "0123456789";

/// Splits a file's name at its first `%d` or `%04d`. Any other percent sign stands for itself.
std::optional<Sequence> find_number(const fs::path& folder, const std::string& name) {
    for (std::size_t at = name.find('%'); at != std::string::npos; at = name.find('%', at + 1)) {
        const std::size_t end = name.find_first_not_of(digit_chars, at + 1);
        if (end == std::string::npos || name[end] != 'd') continue;
        const double digits = parse_number(name.substr(at + 1, end - at - 1)).value_or(1);
        if (digits > 20) fail<UsageError>("-o: a frame's number may have 20 digits at most, not {}", digits);
        return Sequence{folder, name.substr(0, at), std::max(1, static_cast<int>(digits)), name.substr(end + 1)};
    }
    return std::nullopt;
}

bool is_same_file(const fs::path& a, const fs::path& b) {
    std::error_code ignored;
    return fs::weakly_canonical(fs::absolute(a), ignored) == fs::weakly_canonical(fs::absolute(b), ignored);
}

bool writes(const Output& output, const fs::path& file, std::int64_t frames) {
    if (!output.sequence) return is_same_file(output.path, file);
    const std::string name = file.filename();
    const std::size_t start = std::min(output.sequence->prefix.size(), name.size());
    const double frame =
        parse_number(name.substr(start, name.find_first_not_of(digit_chars, start) - start)).value_or(INFINITY);
    return frame < static_cast<double>(frames) &&
           is_same_file(output.sequence->file(static_cast<std::int64_t>(frame)), file);
}

Output parse_output(const std::string& name) {
    if (name == "-") return {name};
    Output output{name, io::file_type_of(name), io::video_type_of(name)};
    if (output.is_raw()) {
        fail<UsageError>(
            "-o: cannot write \"{}\"; the name must end in .png, .jpg, .exr, .npy, .mp4, .webm or .gif, or be - for "
            "raw frames",
            name);
    }
    output.sequence = find_number(output.path.parent_path(), output.path.filename());
    if (output.sequence && find_number({}, output.sequence->suffix))
        fail<UsageError>("-o: \"{}\" has two places for the frame's number; keep one", name);
    if (output.sequence && output.video_type)
        fail<UsageError>("-o: \"{}\" is a video, which is one file; leave out the frame's number, or use .png", name);
    check_writable(output.path);
    return output;
}

}  // namespace

std::vector<Output> parse_outputs(const RenderOptions& options) {
    std::vector<Output> outputs;
    for (const std::string& name : options.outputs) {
        const Output output = parse_output(name);
        const auto is_same = [&](const Output& earlier) { return is_same_file(earlier.path, output.path); };
        if (std::ranges::none_of(outputs, is_same)) outputs.push_back(output);
    }
    const bool has_sequence = std::ranges::any_of(outputs, [](const Output& one) { return one.sequence.has_value(); });
    if (options.every > 1 && std::ranges::none_of(outputs, &Output::takes_every_frame))
        fail<UsageError>("--every needs a sequence or a video, such as -o f_%04d.png, and not \"{}\"",
                         options.outputs[0]);
    for (const Output& output : outputs) {
        const bool is_one_stream = output.takes_every_frame() && !output.sequence;
        if ((options.resume && !has_sequence) || (!options.shard.empty() && (!has_sequence || is_one_stream))) {
            fail<UsageError>("{} needs a sequence, such as -o f_%04d.png, and not \"{}\"",
                             options.resume && !has_sequence ? "--resume" : "--shard", output.path.string());
        }
        if (output.video_type) std::ignore = io::require_program("ffmpeg", "writing " + output.path.string());
    }
    return outputs;
}

void refuse_clashes(const std::vector<Output>& outputs, const fs::path& preset, std::int64_t frames) {
    for (const Output& output : outputs) {
        if (!preset.empty() && writes(output, preset, frames))
            fail<UsageError>("--save-preset: -o writes {} too; choose another name", preset.string());
        for (const Output& other : outputs) {
            if (output.sequence && !other.sequence && writes(output, other.path, frames))
                fail<UsageError>("-o: {} is also a frame of {}; choose another name", other.path.string(),
                                 output.path.string());
        }
    }
}

}  // namespace easel::app
