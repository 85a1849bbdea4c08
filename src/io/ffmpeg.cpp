#include "io/ffmpeg.h"

#include <algorithm>
#include <cstring>

#include "core/fail.h"
#include "core/text.h"

namespace easel::io {
namespace {

/// Each has its level before it, and may have the part that wrote it, as in "[mp4 @ 0x55d0] [error] ".
std::vector<std::string> logged_errors(std::string_view output) {
    std::vector<std::string> errors;
    for (const std::string_view line : split(output, '\n')) {
        for (const std::string_view level : {"[error] ", "[fatal] ", "[panic] "}) {
            if (!contains(line, level)) continue;
            errors.emplace_back(trim(line.substr(line.find(level) + level.size())));
            break;
        }
    }
    return errors;
}

}  // namespace

std::string require_program(const std::string& name, std::string_view purpose) {
    std::string path = find_program(name);
    if (path.empty()) {
        fail("{} needs the program {}, which is not on PATH; install ffmpeg, as with `apt install ffmpeg`", purpose,
             name);
    }
    return path;
}

Command ffmpeg_command(const std::string& program) {
    return {.arguments = {program, "-hide_banner", "-loglevel", "level+error"},
            .environment = {"AV_LOG_FORCE_NOCOLOR=1"},
            .ignores_interrupts = true};
}

void add_words(Command& command, std::string_view words) {
    for (const std::string_view word : split(words, ' ')) command.arguments.emplace_back(word);
}

std::string ffmpeg_url(const std::filesystem::path& file) { return "file:" + std::filesystem::absolute(file).string(); }

bool ffmpeg_logged_error(const Outcome& outcome) { return !logged_errors(outcome.output).empty(); }

std::string ffmpeg_complaint(const Outcome& outcome) {
    std::vector<std::string> lines = logged_errors(outcome.output);
    if (lines.empty() && outcome.exit_code > 0 && outcome.exit_code <= 128) {
        for (const std::string_view line : split(outcome.output, '\n')) lines.emplace_back(trim(line));
    }
    std::erase(lines, "");
    lines.resize(std::min<std::size_t>(lines.size(), 3));
    if (!lines.empty()) return join(lines, "; ");
    if (outcome.exit_code > 128 && outcome.exit_code < 160)
        return fmt::format("it was ended by a signal: {}", strsignal(outcome.exit_code - 128));
    return fmt::format("it ended early, with exit code {}", outcome.exit_code);
}

}  // namespace easel::io
