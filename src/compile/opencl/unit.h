#pragma once

#include <list>

#include "compile/sources.h"
#include "compile/tokens.h"
#include "easel/opencl.h"

namespace easel::compile::opencl {

/// Kernels that the back end adds to a unit have names that start so.
inline constexpr std::string_view generated_prefix = "easel_";

/// A plugin's code with its headers written in place. The driver opens no file, so its cache cannot miss an edit, and
/// paths need no quoting, on which drivers disagree.
struct Unit {
    struct Line {
        Tokens tokens;
        int branch = 0;  ///< The innermost `#if` or `#else` around it; 0 for none.
    };

    std::vector<cl::Source> pieces;
    std::vector<std::string> files;  ///< As messages show them, by Token::file.
    std::vector<Line> lines;
    std::list<std::string> texts;  ///< What the tokens borrow.

    /// The code as the compiler saw it. Conditions can test a driver's own macros, so the driver settles them: each
    /// branch that it takes adds an empty kernel to the program, whose `kernel_names` these are.
    [[nodiscard]] Tokens preprocessed(const std::vector<std::string>& kernel_names) const;
};

/// Throws Error for a file that cannot be read, or a unit past 32 MiB.
[[nodiscard]] Unit make_unit(const Sources& sources);

}  // namespace easel::compile::opencl
