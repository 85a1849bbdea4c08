#include "core/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <numeric>

namespace easel {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    const std::size_t first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lowercase(std::string_view text) {
    std::string result(text);
    for (char& c : result) {
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    }
    return result;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
        parts.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    parts.push_back(text);
    return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
    std::string result;
    for (const std::string& part : parts) {
        if (&part != parts.data()) result += separator;
        result += part;
    }
    return result;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
    std::string result;
    for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
        result.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    return result.append(text);
}

std::string_view without_bom(std::string_view text) { return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text; }

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::count(words, word) > 0;
}

std::optional<double> parse_number(std::string_view text) {
    text = trim(text);
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    double value = 0;
    const auto [end, status] = std::from_chars(text.begin(), text.end(), value);
    if (status != std::errc{} || end != text.end()) return std::nullopt;
    return value;
}

std::string suggest(std::string_view name, const std::vector<std::string>& valid) {
    if (valid.empty()) return "there are none";
    const auto distance = [&](const std::string& other) { return edit_distance(lowercase(name), lowercase(other)); };
    const std::string& nearest = *std::ranges::min_element(valid, {}, distance);
    if (distance(nearest) <= std::max<std::size_t>(2, name.size() / 2)) {
        return fmt::format("did you mean \"{}\"?", nearest);
    }
    return fmt::format("the choices are {}", join(valid));
}

std::string to_string(Extent extent, int dimensions) {
    if (dimensions == 1) return std::to_string(extent.width);
    if (dimensions == 2) return fmt::format("{}x{}", extent.width, extent.height);
    return fmt::format("{}x{}x{}", extent.width, extent.height, extent.depth);
}

std::string shell_quote(std::string_view text) {
    const auto plain = [](char c) { return is_word_char(c) || contains("-+=,./:", {&c, 1}); };
    if (!text.empty() && std::ranges::all_of(text, plain)) return std::string(text);
    return "'" + replace_all(text, "'", "'\\''") + "'";
}

}  // namespace easel
