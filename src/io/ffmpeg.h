#pragma once

// What reading and writing video share. Both run FFmpeg's programs, with a list of arguments and never a shell.

#include <filesystem>
#include <string>
#include <string_view>

#include "core/process.h"

namespace easel::io {

/// The path of `ffmpeg` or `ffprobe`. Throws Error, saying that `purpose` needs it and how to get it.
[[nodiscard]] std::string require_program(const std::string& name, std::string_view purpose);

/// A command that prints only errors, and that leaves Ctrl-C to this process.
[[nodiscard]] Command ffmpeg_command(const std::string& program);
/// Adds arguments that are separated by single spaces. Not for text that users wrote.
void add_words(Command& command, std::string_view words);
/// A form of the path that cannot be taken for an option or a protocol.
[[nodiscard]] std::string ffmpeg_url(const std::filesystem::path& file);

/// Whether it logged an error. A loader, a driver or a codec's library may print other things.
[[nodiscard]] bool ffmpeg_logged_error(const Outcome& outcome);
/// What it complained of, on one line.
[[nodiscard]] std::string ffmpeg_complaint(const Outcome& outcome);

}  // namespace easel::io
