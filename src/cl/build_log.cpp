#include "cl/build_log.h"

#include <algorithm>

#include "core/fail.h"
#include "core/text.h"

namespace easel::cl {
namespace {

constexpr std::array<std::string_view, 4> severities{"fatal error: ", "error: ", "warning: ", "note: "};

bool lacks_line_end(const Source& source) { return !source.text.ends_with('\n'); }

bool is_noise(std::string_view line) {
    return trim(line).empty() || contains(line, " failed to build the program") ||
           contains(line, " is a kernel, so overriding noinline attribute");
}

/// Whether `file` is what a driver calls the text that it was given, rather than a header that it read.
bool is_unit(std::string_view file) {
    return file == "<kernel>" || file == "<stdin>" || file == "<source>" || file == "<program source>" ||
           file == "input.cl" || parse_number(file) || contains(file, "/tempfile") || contains(file, "/comgr-");
}

std::string place_of(int line, const std::vector<Source>& sources) {
    for (const Source& source : sources) {
        const auto lines = static_cast<int>(std::ranges::count(source.text, '\n')) + (lacks_line_end(source) ? 1 : 0);
        if (line <= lines || &source == &sources.back())
            return fmt::format("{}:{}", source.name, source.first_line + line - 1);
        line -= lines;
    }
    return "";
}

std::string_view take_severity(std::string_view& text) {
    for (const std::string_view severity : severities) {
        if (!text.starts_with(severity)) continue;
        text.remove_prefix(severity.size());
        return severity == severities[0] ? severities[1] : severity;
    }
    return "";
}

/// Clang writes `file:3:7: error: text`, and PoCL `error: file:3:7 <Spelling=file:1:9>: text`.
std::string place_message(std::string_view line, const std::vector<Source>& sources) {
    std::string_view rest = line;
    std::string_view severity = take_severity(rest);
    const std::size_t end = rest.find(": ");
    if (end == std::string_view::npos) return std::string(line);
    const std::vector<std::string_view> place = split(rest.substr(0, std::min(end, rest.find(" <Spelling="))), ':');
    if (place.size() != 3 || !parse_number(place[1])) return std::string(line);
    rest.remove_prefix(end + 2);
    if (severity.empty()) severity = take_severity(rest);
    return fmt::format("{}: {}{}",
                       is_unit(place[0]) ? place_of(static_cast<int>(*parse_number(place[1])), sources)
                                         : fmt::format("{}:{}", place[0], place[1]),
                       severity, rest);
}

}  // namespace

std::string joined_text(const std::vector<Source>& sources) {
    std::string text;
    for (const Source& source : sources) text.append(without_bom(source.text)).append(lacks_line_end(source), '\n');
    return text;
}

std::string place_messages(std::string_view log, const std::vector<Source>& sources) {
    std::vector<std::string> lines;
    for (const std::string_view line : split(log, '\n')) {
        if (!is_noise(line)) lines.push_back(place_message(line, sources));
    }
    return join(lines, "\n");
}

}  // namespace easel::cl
