#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace easel::compile {

struct Token {
    std::string_view space;  ///< The blanks, comments and directives before it.
    std::string text;
};

/// C++ text, cut up. The views borrow the text.
struct Tokens {
    /// Words, literals and single punctuation marks; the last is empty.
    std::vector<Token> code;
    /// Each line that starts with `#`, with its continuations.
    std::vector<std::string_view> directives;
};

[[nodiscard]] Tokens tokenize(std::string_view text);

}  // namespace easel::compile
