#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace easel::io {

/// Steps through a table's rows, passing over blank lines and comments. It borrows the text.
class Rows {
public:
    /// A row with more cells than this is cut off after one more.
    static constexpr std::size_t most_cells = std::size_t{1} << 24U;

    /// A space as the delimiter stands for any run of spaces and tabs.
    Rows(std::string_view table, std::size_t first_line, char delimiter)
        : rest_(table), next_line_(first_line), delimiter_(delimiter) {}

    bool next();

    /// Where the row starts, counted from 1.
    std::size_t line = 0;
    /// The first line of the row.
    std::string_view text;
    /// Without their quotes and the blanks around them.
    std::vector<std::string_view> cells;
    /// How many lines of each sort have been passed over.
    std::size_t comments = 0;
    std::size_t blank_lines = 0;

private:
    void skip_blanks();
    std::optional<std::string_view> take_quoted();

    std::string_view rest_;
    std::size_t next_line_;
    char delimiter_;
};

/// What a cell holds. Whether `1,234` is near one or above a thousand depends on the rest of its table.
struct Cell {
    enum class Kind : std::uint8_t { empty, missing, number, text };

    Kind kind = Kind::text;
    std::optional<double> with_point;  ///< Its value if the decimal mark is a point.
    std::optional<double> with_comma;  ///< Its value if the decimal mark is a comma.
};

[[nodiscard]] Cell parse_cell(std::string_view text);

/// The delimiter under which the start of `text` reads best as numbers.
[[nodiscard]] char guess_delimiter(std::string_view text);

}  // namespace easel::io
