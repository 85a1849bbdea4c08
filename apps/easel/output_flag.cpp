#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "core/text.h"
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

void check_place(const Output& output) {
    const fs::path& path = output.path;
    const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
    std::error_code ignored;
    if (!fs::is_directory(folder, ignored))
        fail("cannot write {}: the folder {} does not exist", path.string(), folder.string());
    if (fs::is_directory(path, ignored)) fail("cannot write {}: it is a folder", path.string());
    if (!fs::exists(path, ignored) && access(folder.c_str(), W_OK) != 0)
        fail("cannot write {}: {}", path.string(), std::strerror(errno));
}

}  // namespace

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
    check_place(output);
    return output;
}

}  // namespace easel::app
