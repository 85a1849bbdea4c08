#pragma once

#include "compile/tokens.h"

namespace easel::compile {

/// A declaration at namespace scope, as far as its brackets tell.
struct Declaration {
    std::span<Token> tokens;
    /// Its words outside all brackets.
    std::vector<std::string> outer_words;
    /// All that it declares, and perhaps more. Empty if it can take effect without being named, as an operator does.
    std::vector<std::string> names;
};

/// Looks inside namespaces and `extern "C"` blocks. `tokens` ends with the empty token.
[[nodiscard]] std::vector<Declaration> split_declarations(std::span<Token> tokens);

}  // namespace easel::compile
