#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "easel/extent.h"

namespace easel {

[[nodiscard]] std::string_view trim(std::string_view text);
[[nodiscard]] std::string lowercase(std::string_view text);
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);
[[nodiscard]] std::string join(const std::vector<std::string>& parts, std::string_view separator = ", ");
[[nodiscard]] std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
[[nodiscard]] std::string_view without_bom(std::string_view text);

[[nodiscard]] constexpr bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

[[nodiscard]] bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words);

/// Whether `c` may be part of a C identifier.
[[nodiscard]] constexpr bool is_word_char(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

/// The whole of `text` as a number, whatever the locale.
[[nodiscard]] std::optional<double> parse_number(std::string_view text);

/// The end of a message about an unknown name: the nearest valid one, or the valid ones.
[[nodiscard]] std::string suggest(std::string_view name, const std::vector<std::string>& valid);

/// `640x480`, with as many axes as there are dimensions.
[[nodiscard]] std::string to_string(Extent extent, int dimensions = 2);

/// Quotes `text` for a POSIX shell, if it needs it.
[[nodiscard]] std::string shell_quote(std::string_view text);

}  // namespace easel
