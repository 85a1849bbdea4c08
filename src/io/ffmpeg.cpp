#include "io/ffmpeg.h"

#include <cstring>

#include "core/fail.h"
#include "core/text.h"

namespace easel::io {

std::string require_program(const std::string& name, std::string_view purpose) {
    std::string path = find_program(name);
    if (path.empty()) {
        fail("{} needs the program {}, which is not on PATH; install ffmpeg, as with `apt install ffmpeg`", purpose,
             name);
    }
    return path;
}

Command ffmpeg_command(const std::string& program) {
    return {.arguments = {program, "-hide_banner", "-loglevel", "error"}, .ignores_interrupts = true};
}

void add_words(Command& command, std::string_view words) {
    for (const std::string_view word : split(words, ' ')) command.arguments.emplace_back(word);
}

std::string ffmpeg_url(const std::filesystem::path& file) { return "file:" + std::filesystem::absolute(file).string(); }

std::string ffmpeg_complaint(const Outcome& outcome) {
    std::vector<std::string> lines;
    for (std::string_view line : split(outcome.output, '\n')) {
        // A line may start with the address of the part that wrote it, as in "[mp4 @ 0x55d0] ".
        if (line.starts_with('[') && contains(line, "] ")) line.remove_prefix(line.find("] ") + 2);
        if (!trim(line).empty() && lines.size() < 3) lines.emplace_back(trim(line));
    }
    if (!lines.empty()) return join(lines, "; ");
    if (outcome.exit_code > 128 && outcome.exit_code < 160)
        return fmt::format("it was ended by a signal: {}", strsignal(outcome.exit_code - 128));
    return fmt::format("it ended early, with exit code {}", outcome.exit_code);
}

}  // namespace easel::io
