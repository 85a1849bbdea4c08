#pragma once

// OpenCL C as tokens. What reads them has seen the driver accept the code, so it describes and never diagnoses.

#include <span>
#include <string>
#include <vector>

namespace easel::backend::opencl {

struct Token {
    std::string text;
    int file = 0;
    int line = 0;
    bool follows_space = false;

    bool operator==(std::string_view other) const { return text == other; }
    [[nodiscard]] bool is_name() const;
};

using Tokens = std::vector<Token>;
using TokenSpan = std::span<const Token>;

/// `text` with LF line ends, and each comment as white space that keeps the lines' numbers.
[[nodiscard]] std::string without_comments(std::string_view text);

/// The tokens of text that has no comments.
[[nodiscard]] Tokens tokenize(std::string_view text, int file = 0, int line = 0);

/// The position of the bracket that closes the one at `open`, or the size if none does.
[[nodiscard]] std::size_t closing(TokenSpan tokens, std::size_t open);

/// What lies between the bracket at `open` and its partner.
[[nodiscard]] TokenSpan enclosed(TokenSpan tokens, std::size_t open);

/// Splits at each `separator` outside brackets. No tokens make no parts.
[[nodiscard]] std::vector<TokenSpan> split_at(TokenSpan tokens, std::string_view separator);

[[nodiscard]] std::string spelled(TokenSpan tokens);

/// The tokens of `lines` with the macros that they define expanded, and no directives. Conditions are not looked at.
[[nodiscard]] Tokens expand_macros(const std::vector<TokenSpan>& lines);

}  // namespace easel::backend::opencl
