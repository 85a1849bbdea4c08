#pragma once

// The lexer for C++ and OpenCL C. It takes any text, and leaves it to a compiler to say what is wrong with it.

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace easel::compile {

/// A word, a number, a literal, `...`, `##` or a single punctuation mark.
struct Token {
    std::string text;
    int file = 0;
    int line = 0;
    std::string_view space;    ///< The blanks and comments before it. It borrows the text that was cut up.
    bool starts_line = false;  ///< A line break after a backslash, or in a comment, does not count.

    bool operator==(std::string_view other) const { return text == other; }
    [[nodiscard]] bool is_name() const;
};

using Tokens = std::vector<Token>;
using TokenSpan = std::span<const Token>;

/// The last token is empty, and has the space that ends the text.
[[nodiscard]] Tokens tokenize(std::string_view text, int file = 0);

/// The lines as a preprocessor sees them. None is empty.
[[nodiscard]] std::vector<TokenSpan> logical_lines(TokenSpan tokens);

/// `define` for a `#define` line, and so on; empty for a line of code.
[[nodiscard]] std::string_view directive_of(TokenSpan line);

/// What `tokenize` gave, with each directive made part of the next token's space.
[[nodiscard]] Tokens without_directives(Tokens tokens);

/// The header that the tokens start with, in its quotes or angle brackets; empty if there is none.
[[nodiscard]] std::string header_name(TokenSpan tokens);

/// The position of the bracket that closes the one at `open`, or the size if none does.
[[nodiscard]] std::size_t closing(TokenSpan tokens, std::size_t open);

/// What lies between the bracket at `open` and its partner.
[[nodiscard]] TokenSpan enclosed(TokenSpan tokens, std::size_t open);

/// Splits at each `separator` outside brackets. No tokens make no parts.
[[nodiscard]] std::vector<TokenSpan> split_at(TokenSpan tokens, std::string_view separator);

/// With a blank between every two tokens, or only where the code has space.
enum class Spacing : std::uint8_t { even, as_written };
[[nodiscard]] std::string spelled(TokenSpan tokens, Spacing spacing = Spacing::even);

}  // namespace easel::compile
