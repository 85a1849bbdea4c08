#include <algorithm>
#include <cmath>
#include "core/text.h"
#include "io/ffmpeg.h"
#include "render.h"

namespace easel::app {
namespace {

using record::Output;

constexpr int most_digits = 20;
constexpr std::string_view digit_chars = "0123456789";

bool writes(const Output& output, const fs::path& file, std::int64_t frames) {
    if (!output.sequence) return is_same_file(output.path, file);
    const std::string name = file.filename();
    const std::size_t start = std::min(output.sequence->prefix.size(), name.size());
    const double frame =
        parse_number(name.substr(start, name.find_first_not_of(digit_chars, start) - start)).value_or(INFINITY);
    return frame < static_cast<double>(frames) &&
           is_same_file(output.sequence->file(static_cast<std::int64_t>(frame)), file);
}

Output parse_output(const std::string& name, const std::string& flag) {
    if (name == "-") return {name};
    Output output{name, io::file_type_of(name), io::video_type_of(name)};
    if (output.is_raw()) {
        fail<UsageError>(
            "{}: cannot write \"{}\"; the name must end in .png, .jpg, .exr, .npy, .mp4, .webm or .gif, or be - for "
            "raw frames{}",
            flag, name, flag == "-o" ? "; measures go to a .csv" : "");
    }
    output.sequence = io::split_at_number(output.path);
    if (output.sequence && io::split_at_number(output.sequence->suffix))
        fail<UsageError>("{}: \"{}\" has two places for the frame's number; keep one", flag, name);
    if (output.sequence && output.sequence->digits > most_digits)
        fail<UsageError>("{}: a frame's number may have {} digits at most", flag, most_digits);
    if (output.sequence && output.video_type)
        fail<UsageError>("{}: \"{}\" is a video, which is one file; leave out the frame's number, or use .png", flag,
                         name);
    check_writable(output.path);
    return output;
}

void add_output(const Output& output, const RenderOptions& options, std::vector<Output>& outputs) {
    const auto buffer_of = [&](const Output& one) { return one.buffer.empty() ? options.buffer : one.buffer; };
    for (const Output& earlier : outputs) {
        if (!is_same_file(earlier.path, output.path)) continue;
        if (buffer_of(earlier) == buffer_of(output)) return;
        fail<UsageError>("--save: both \"{}\" and \"{}\" would go to {}; choose another name", buffer_of(earlier),
                         buffer_of(output), output.path.string());
    }
    outputs.push_back(output);
}

void add_table(const fs::path& file, std::vector<fs::path>& tables) {
    if (io::split_at_number(file))
        fail<UsageError>("-o: \"{}\" is one table, with a row for each frame; leave out the frame's number",
                         file.string());
    check_writable(file);
    if (std::ranges::none_of(tables, [&](const fs::path& earlier) { return is_same_file(earlier, file); }))
        tables.push_back(file);
}

void check_against_options(const RenderOutputs& outputs, const Flags& flags, const RenderOptions& options) {
    const auto any = [&](auto test) { return std::ranges::any_of(outputs.frames, test); };
    const auto needs = [&](std::string_view flag, std::string_view what, const fs::path& given) {
        fail<UsageError>("{} needs {}{}", flag, what, given.empty() ? "" : ", and not \"" + given.string() + '"');
    };
    fs::path first = outputs.tables.empty() ? fs::path() : outputs.tables[0];
    if (!options.shard.empty() && !first.empty()) needs("--shard", "a sequence, such as -o f_%04d.png", first);
    if (!outputs.frames.empty()) first = outputs.frames[0].path;

    const bool has_sequence = any([](const Output& one) { return one.sequence.has_value(); });
    if (options.every > 1 && outputs.tables.empty() && !any(&Output::takes_every_frame))
        needs("--every", "a sequence or a video, such as -o f_%04d.png", first);
    if (options.resume && !has_sequence && flags.save_state.empty())
        needs("--resume", "a sequence, such as -o f_%04d.png, or --save-state", first);
    if ((options.figure || options.scale > 1) && !any(&Output::is_shown))
        needs(options.figure ? "--figure" : "--scale", "a picture or a video, such as -o out.png", first);
    for (const Output& output : outputs.frames) {
        if (!options.shard.empty() && (!has_sequence || (output.takes_every_frame() && !output.sequence)))
            needs("--shard", "a sequence, such as -o f_%04d.png", output.path);
        if (!output.video_type) continue;
        std::ignore = io::require_program("ffmpeg", "writing " + output.path.string());
        if (options.resume && !flags.save_state.empty())
            needs("--resume", "outputs that it can add to, such as -o f_%04d.png", output.path);
    }
}

}  // namespace

bool is_same_file(const fs::path& a, const fs::path& b) {
    std::error_code ignored;
    return !a.empty() && !b.empty() &&
           fs::weakly_canonical(fs::absolute(a), ignored) == fs::weakly_canonical(fs::absolute(b), ignored);
}

RenderOutputs parse_outputs(const Flags& flags, const RenderOptions& options) {
    RenderOutputs outputs;
    for (const std::string& name : options.outputs) {
        if (lowercase(name).ends_with(".csv")) {
            add_table(name, outputs.tables);
        } else {
            add_output(parse_output(name, "-o"), options, outputs.frames);
        }
    }
    for (const std::string& assignment : options.saves) {
        if (!contains(assignment, "="))
            fail<UsageError>("--save: \"{}\" must be BUFFER=FILE, as in heat=heat.npy", assignment);
        const auto [buffer, name] = split_assignment(assignment, "--save");
        Output output = parse_output(name, "--save");
        output.buffer = buffer;
        add_output(output, options, outputs.frames);
    }
    check_against_options(outputs, flags, options);
    return outputs;
}

void refuse_clashes(const RenderOutputs& outputs, const Flags& flags, std::int64_t frames) {
    const fs::path preset = flags.save_preset;
    const auto is_preset = [&](const fs::path& file) { return is_same_file(file, preset); };
    const auto writes_preset = [&](const Output& output) { return !preset.empty() && writes(output, preset, frames); };
    if (std::ranges::any_of(outputs.frames, writes_preset) || std::ranges::any_of(outputs.tables, is_preset))
        fail<UsageError>("--save-preset: -o writes {} too; choose another name", preset.string());
    if (is_preset(flags.save_state))
        fail<UsageError>("--save-preset: --save-state writes {} too; choose another name", preset.string());
    for (const Output& output : outputs.frames) {
        for (const Output& other : outputs.frames) {
            if (output.sequence && !other.sequence && writes(output, other.path, frames))
                fail<UsageError>("-o: {} is also a frame of {}; choose another name", other.path.string(),
                                 output.path.string());
        }
    }
}

}  // namespace easel::app
