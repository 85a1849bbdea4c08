#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/fail.h"

namespace easel::plugin {

/// Where a setting was written: a line of a file, or an option that the program was given.
struct Where {
    std::string source;
    int line = 0;
    bool is_option = false;

    [[nodiscard]] std::string text() const { return line > 0 ? fmt::format("{}:{}", source, line) : source; }
};

/// Throws an Error that starts with the place; a UsageError if that is an option.
template <class... Args>
[[noreturn]] void fail_at(const Where& where, fmt::format_string<Args...> format, Args&&... args) {
    const std::string message = where.text() + ": " + fmt::format(format, std::forward<Args>(args)...);
    if (where.is_option) throw UsageError(message);
    throw Error(message);
}

/// A setting as written, before its names mean anything.
struct Value {
    enum class Kind : std::uint8_t { integer, real, boolean, text, list, table };

    Kind kind = Kind::table;
    std::string key;  ///< Its name in the table that holds it.
    double number = 0;
    std::string text;
    std::vector<Value> items;  ///< A list's or a table's, in the order written.
    Where where;

    [[nodiscard]] bool is_number() const { return kind == Kind::integer || kind == Kind::real; }
    /// The value in TOML's inline form.
    [[nodiscard]] std::string toml() const;
};

/// Parses a TOML document whose first line is line `first_line` of `file`. Throws Error with the file and line.
[[nodiscard]] Value parse_toml(std::string_view text, const std::string& file, int first_line = 1);

/// `text` as a TOML string.
[[nodiscard]] std::string toml_quote(std::string_view text);

}  // namespace easel::plugin
