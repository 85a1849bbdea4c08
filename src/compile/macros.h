#pragma once

#include <map>
#include <optional>

#include "compile/tokens.h"

namespace easel::compile {

/// Expands macros for the compilers that will not show their preprocessor's output: NVRTC and OpenCL's drivers.
class Macros {
public:
    /// Takes a `#define` or an `#undef`, whose tokens it borrows, and ignores any other line.
    void obey(TokenSpan line);
    /// The tokens of a replacement get the file and line of the macro's name.
    [[nodiscard]] Tokens expand(TokenSpan tokens);

private:
    struct Macro {
        std::optional<std::vector<std::string>> parameters;
        bool variadic = false;
        TokenSpan body;
    };
    using Arguments = std::map<std::string, Tokens>;

    std::optional<Token> take(Tokens& pending);
    Arguments take_arguments(Tokens& pending, const Macro& macro);
    Tokens substitute(const Macro& macro, const Arguments& arguments);

    std::map<std::string, Macro> macros_;
    std::vector<std::string> active_;
};

}  // namespace easel::compile
