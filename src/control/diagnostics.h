// A compiler's log, sorted into what to read first and what to fold away.
#pragma once

#include <string>
#include <vector>

namespace easel::control {

/// One error, or a run of lines that no compiler wrote, such as advice.
struct Diagnostic {
    bool is_error = false;
    std::string headline;
    /// The lines that quote the code and point into it. They line up only in a fixed-width font.
    std::string excerpt;
    /// For an error inside a template: where the user's code uses that template.
    std::string used_at;
    /// Instantiation traces, candidates, notes and warnings, as the compiler wrote them.
    std::vector<std::string> folded;
};

/// Takes the log of GCC, Clang, NVRTC or nvcc as the `compile` module tidies it, or any other message. The errors keep
/// their order, and no line is lost.
[[nodiscard]] std::vector<Diagnostic> fold_diagnostics(std::string_view log);

}  // namespace easel::control
