#pragma once

#include <string>
#include <vector>

namespace easel::compile {

/// A compiler's log with every place written `file:line:`, paths as users know them, and the noise left out.
[[nodiscard]] std::string tidy_log(std::string_view log);

/// The lines of a tidied log that report errors.
[[nodiscard]] std::vector<std::string> error_lines(std::string_view log);

/// Whether a log starts with an error that any other compiler would find too.
[[nodiscard]] bool is_syntax_error(std::string_view log);

/// Lines to add to a tidied log whose errors have a known cure; empty if they have none.
[[nodiscard]] std::string advice_for(std::string_view log);

/// The header that the error says is missing, or cannot be used here; empty for any other error.
[[nodiscard]] std::string unusable_header(std::string_view error_line);

}  // namespace easel::compile
