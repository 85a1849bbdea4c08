#include "compile/diagnostics.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "compile/generate.h"
#include "core/files.h"
#include "core/option_names.h"
#include "core/text.h"

namespace easel::compile {
namespace {

constexpr std::size_t most_lines = 60;

bool is_noise(std::string_view line) {
    return trim(line).empty() || line.starts_with("In file included from") || trim(line).starts_with("from ") ||
           contains(line, "detected in the compilation of") || line.starts_with("compilation terminated") ||
           line.starts_with("Compilation terminated") || line.starts_with("Remark:") ||
           contains(line, ": In function ") || line.ends_with(": In lambda function:") ||
           contains(line, ": At global scope");
}

/// NVIDIA's compilers write `file(12): error`.
std::string with_colon_place(std::string_view line) {
    const std::size_t close = line.find("): ");
    const std::size_t open = line.rfind('(', close);
    if (line.starts_with(' ') || close == std::string_view::npos || open == std::string_view::npos)
        return std::string(line);
    const std::string_view number = line.substr(open + 1, close - open - 1);
    if (!parse_number(number)) return std::string(line);
    return std::string(line.substr(0, open)).append(":").append(number).append(line.substr(close + 1));
}

}  // namespace

std::string tidy_log(std::string_view log) {
    std::vector<std::string> lines;
    bool is_past_the_code = false;
    bool has_error = false;
    for (const std::string_view raw : split(log, '\n')) {
        if (is_noise(raw)) continue;
        // Such a message, and the lines that it quotes, are about text that the user has not written.
        if (!raw.starts_with(' ')) is_past_the_code = raw.starts_with(end_of_code);
        const bool is_first_error = contains(raw, "error:") && !std::exchange(has_error, true);
        if (is_past_the_code && is_first_error)
            lines.push_back(fmt::format("error: expected a }}, ) or ; before {}", end_of_code));
        if (is_past_the_code) continue;
        if (lines.size() == most_lines) {
            lines.emplace_back("(more messages follow)");
            break;
        }
        std::string line = with_colon_place(raw);
        if (const std::size_t colon = line.find(':'); line.starts_with('/') && colon != std::string::npos) {
            line.replace(0, colon, shown_path(line.substr(0, colon)));
        }
        lines.push_back(std::move(line));
    }
    return join(lines, "\n");
}

bool is_syntax_error(std::string_view log) {
    const std::vector<std::string> errors = error_lines(tidy_log(log));
    return !errors.empty() && (contains(errors[0], "error: expected ") || is_about_a_name(errors[0]));
}

std::string unusable_header(std::string_view error_line) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 3> forms{
        {{"error: ", ": No such file or directory"},
         {"open source file \"", "\""},
         {"error: ", " is one of the CUDA Toolkit's headers"}}};
    for (const auto& [before, after] : forms) {
        const std::size_t start = error_line.find(before);
        if (start == std::string_view::npos) continue;
        const std::string_view rest = error_line.substr(start + before.size());
        if (contains(rest, after)) return std::string(rest.substr(0, rest.find(after)));
    }
    return "";
}

std::string advice_for(std::string_view log) {
    for (const std::string& line : error_lines(log)) {
        const auto says = [&](std::string_view word) {
            return contains(line, fmt::format("error: {} is not a template", word)) ||
                   contains(line, fmt::format("error: '{}' does not name a type", word));
        };
        if (says("texture") || says("surface") || contains(line, "error: 'cudaTextureType")) {
            return "\nCUDA 12 removed texture and surface references. Delete `texture<float, 2> image;`, add the "
                   "argument\n"
                   "`cudaTextureObject_t image`, read it with `tex2D<float>(image, x, y)`, and declare "
                   "[inputs.image].\n"
                   "A surface becomes a `cudaSurfaceObject_t` argument in the same way.";
        }
        // No folder helps with a header that the CPU back end cannot run.
        if (contains(line, "No such file or directory") && !contains(log, option_text(Option::backend, "cuda")))
            return "\nIf the header is elsewhere, add its folder with " + option_text(Option::include) +
                   " or the `include` setting.";
    }
    return "";
}

std::vector<std::string> error_lines(std::string_view log) {
    std::vector<std::string> errors;
    for (const std::string_view line : split(log, '\n')) {
        if (!line.starts_with(' ') && (contains(line, "error:") || contains(line, "error #")))
            errors.emplace_back(line);
    }
    return errors;
}

}  // namespace easel::compile
