#include <algorithm>
#include <cmath>
#include <limits>

#include "core/text.h"
#include "io/decode.h"
#include "io/table_cells.h"

namespace easel::io {
namespace {

using Kind = Cell::Kind;

/// The first cell of some sort, kept for a message.
struct Example {
    std::size_t line = 0;
    std::size_t column = 0;
    std::string_view text;

    explicit operator bool() const { return line != 0; }
    void offer(const Rows& rows, std::size_t at) {
        if (line == 0) *this = {rows.line, at + 1, rows.cells[at]};
    }
};

std::string name_of(char delimiter) {
    if (delimiter == '\t') return "tabs";
    return delimiter == ' ' ? "spaces" : excerpt({&delimiter, 1});
}

/// Such as `#DIV/0!` or `#NAME?`: it stands where a number should, so its row is no header.
bool is_spreadsheet_error(std::string_view cell) {
    return cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?'));
}

/// Such as `10%`, `$5` or `1.0D+00`.
bool starts_like_a_number(std::string_view cell) {
    const std::size_t first = cell.find_first_not_of("+-.($");
    return first != std::string_view::npos && cell[first] >= '0' && cell[first] <= '9';
}

/// A name or a date, not a number that has a unit or that a spreadsheet failed to work out.
bool is_label(std::string_view cell) {
    const bool is_date =
        contains(cell, ":") || std::ranges::count(cell, '/') > 1 || std::ranges::count(cell.substr(1), '-') > 1;
    return is_date || (!starts_like_a_number(cell) && !is_spreadsheet_error(cell));
}

/// Goes through the text twice: to find where the numbers are and how they are written, then to store them.
class TableReader {
public:
    explicit TableReader(Input& input) : input_(input), first_column_(input.options.skip_columns.value_or(0)) {}

    HostArray read() {
        Rows rows = open();
        if (!input_.options.skip_rows) drop_header(rows);
        survey(rows);
        choose_columns();
        check_row_lengths(rows);
        choose_decimal_mark();
        HostArray table(input_.layout_of_numbers({height_, end_column_ - first_column_}, Scalar::f64));
        store(rows, reinterpret_cast<double*>(table.bytes().data()));
        return table;
    }

private:
    struct Column {
        bool has_number = false;
        bool has_text = false;
        bool has_missing = false;
        bool has_label = false;
    };

    Rows open() {
        std::string_view text = input_.bytes;
        std::size_t line = 1;
        std::optional<char> delimiter = input_.options.delimiter;
        const std::size_t skipped = input_.options.skip_rows.value_or(0);
        // Excel's way to state the delimiter.
        if (text.size() > 5 && text.starts_with("sep=") && text[5] == '\n') {
            delimiter = delimiter.value_or(text[4]);
            take_line(text);
            ++line;
        }
        for (; line <= skipped && !text.empty(); ++line) take_line(text);
        guessed_delimiter_ = !delimiter;
        delimiter_ = delimiter ? *delimiter : guess_delimiter(text);
        return {text, line, delimiter_};
    }

    /// The cells that `skip_columns` leaves.
    [[nodiscard]] std::span<const std::string_view> cells_of(const Rows& rows) const {
        if (rows.cells.size() > Rows::most_cells) {
            input_.refuse_at(rows.line, "this line has more than the limit of {} cells", Rows::most_cells);
        }
        return std::span(rows.cells).subspan(std::min(first_column_, rows.cells.size()));
    }

    void drop_header(Rows& rows) {
        std::size_t count = 0;
        Example first;
        for (Rows ahead = rows; ahead.next(); ++count) {
            const auto has = [&](Kind kind) {
                return std::ranges::any_of(cells_of(ahead), [&](auto cell) { return parse_cell(cell).kind == kind; });
            };
            if (has(Kind::number) || (has(Kind::missing) && !has(Kind::text))) break;
            if (std::ranges::any_of(cells_of(ahead), is_spreadsheet_error)) break;
            if (!first) first = {ahead.line, 1, ahead.text};
            for (std::size_t at = 0; at < ahead.cells.size(); ++at) {
                if (starts_like_a_number(ahead.cells[at])) near_number_.offer(ahead, at);
            }
            has_blank_corner_ = ahead.cells.size() > 1 && ahead.cells[0].empty();
            header_width_ = ahead.cells.size();
            while (header_width_ > 0 && ahead.cells[header_width_ - 1].empty()) --header_width_;
            rows = ahead;
        }
        if (count == 0) return;
        first_header_ = first;
        input_.note("dropped {} leading row(s) with no numbers, from line {}: {}; `skip_rows` sets how many", count,
                    first.line, excerpt(first.text));
    }

    void survey(Rows rows) {
        std::size_t count = 0;
        while (rows.next()) {
            ++count;
            columns_.resize(std::max(columns_.size(), first_column_ > rows.cells.size() ? 0 : rows.cells.size()));
            for (std::size_t at = rows.cells.size() - cells_of(rows).size(); at < rows.cells.size(); ++at) {
                const Cell cell = parse_cell(rows.cells[at]);
                if (cell.kind == Kind::empty) continue;
                height_ = count;
                if (at >= end_column_) {
                    end_column_ = at + 1;
                    widest_line_ = rows.line;
                }
                columns_[at].has_text |= cell.kind == Kind::text;
                columns_[at].has_label |= cell.kind == Kind::text && is_label(rows.cells[at]);
                columns_[at].has_missing |= cell.kind == Kind::missing;
                columns_[at].has_number |= cell.kind == Kind::number;
                if (cell.kind == Kind::number) survey_marks(cell, rows, at);
            }
        }
        if (std::ranges::none_of(columns_, &Column::has_number)) refuse_for_lack_of_numbers();
        if (rows.comments > 0) input_.note("dropped {} comment line(s) that start with #", rows.comments);
        if (count > height_) input_.note("dropped {} row(s) of empty cells at the end", count - height_);
    }

    void survey_marks(const Cell& cell, const Rows& rows, std::size_t at) {
        if (!cell.with_comma) {
            needs_point_.offer(rows, at);
        } else if (!cell.with_point) {
            needs_comma_.offer(rows, at);
        } else if (*cell.with_point != *cell.with_comma && !std::isnan(*cell.with_point)) {
            (contains(rows.cells[at], ",") ? unclear_comma_ : unclear_point_).offer(rows, at);
        }
    }

    void choose_columns() {
        if (!input_.options.skip_columns) {
            const auto is_data = [](Column c) { return c.has_number || (c.has_missing && !c.has_text); };
            first_column_ = std::ranges::find_if(columns_, is_data) - columns_.begin();
        }
        // An empty column at the end is left by a delimiter after each row's last cell, unless it has a heading.
        filled_columns_ = end_column_;
        end_column_ = std::clamp(header_width_, end_column_, columns_.size());
        if (end_column_ < columns_.size()) {
            input_.note("dropped {} empty column(s) at the end", columns_.size() - end_column_);
        }
        drop_last_labels();
    }

    /// Labels after the last numbers go, with any empty columns among them.
    void drop_last_labels() {
        const std::size_t end = end_column_;
        for (std::size_t at = end; at-- > first_column_;) {
            const Column& column = columns_[at];
            if (column.has_number || (column.has_text && !column.has_label)) break;
            if (column.has_text) end_column_ = at;
        }
        last_labels_ = end - end_column_;
    }

    /// Runs before the table is allocated, so that one long line cannot claim room for every row.
    void check_row_lengths(Rows rows) const {
        // Spaces split a label into as many cells as it has words.
        const std::size_t needed = last_labels_ > 0 && delimiter_ == ' ' ? end_column_ + 1 : filled_columns_;
        for (std::size_t y = 0; y < height_ && rows.next(); ++y) {
            if (rows.cells.size() >= needed) continue;
            input_.refuse_at(rows.line,
                             "{} has {} cell(s), but line {} has {}; cells are split at {}, which `delimiter` "
                             "changes, and `skip_rows` drops lines above the numbers",
                             excerpt(rows.text), rows.cells.size(), widest_line_, filled_columns_, name_of(delimiter_));
        }
    }

    void choose_decimal_mark() {
        if (needs_point_ && needs_comma_) {
            input_.refuse_at(needs_comma_.line, "{} has a decimal comma, but {} on line {} has a point; use one mark",
                             excerpt(needs_comma_.text), excerpt(needs_point_.text), needs_point_.line);
        }
        const bool settled = needs_point_ || needs_comma_;
        if (!settled && unclear_comma_ && (delimiter_ != ';' || unclear_point_)) {
            input_.refuse_at(unclear_comma_.line,
                             "the comma in {} may mark decimals or thousands; save the table with decimal points and "
                             "no thousands separators",
                             excerpt(unclear_comma_.text));
        }
        decimal_comma_ = needs_comma_ || (!settled && unclear_comma_);
        // Points are the usual mark, so they are only worth a word where commas were as likely.
        const Example& shown = unclear_comma_ ? unclear_comma_ : unclear_point_;
        if (shown && (decimal_comma_ || unclear_comma_ || (!settled && delimiter_ != ',' && delimiter_ != ' '))) {
            const Example& example = decimal_comma_ && unclear_point_ ? unclear_point_ : shown;
            input_.note("its decimal mark is taken to be a {}, so {} on line {} is {}",
                        decimal_comma_ ? "comma" : "point", excerpt(example.text), example.line,
                        value_of(parse_cell(example.text)));
        } else if (decimal_comma_) {
            input_.note("its decimal mark is taken to be a comma, as in {} on line {}", excerpt(needs_comma_.text),
                        needs_comma_.line);
        }
    }

    [[nodiscard]] double value_of(const Cell& cell) const {
        return (decimal_comma_ ? cell.with_comma : cell.with_point).value_or(std::numeric_limits<double>::quiet_NaN());
    }

    [[nodiscard]] static bool is_rounded_integer(std::string_view text, double value) {
        return std::abs(value) >= 0x1p53 && text.find_first_not_of("-0123456789") == std::string_view::npos &&
               text != fmt::format("{:.0f}", value);
    }

    void store(Rows rows, double* to) {
        Example first_gap;
        Example first_label;
        Example first_rounded;
        std::size_t gaps = 0;
        bool may_be_one_column = guessed_delimiter_ && delimiter_ == ',' && header_width_ < 2;
        for (std::size_t y = 0; y < height_ && rows.next(); ++y) {
            if (y == 0) note_labels(rows);
            may_be_one_column = may_be_one_column && rows.cells.size() == 2 && parse_cell(rows.text).with_comma;
            rows.cells.resize(end_column_ + std::min<std::size_t>(last_labels_, 1));
            if (last_labels_ > 0 && !rows.cells.back().empty()) first_label.offer(rows, end_column_);
            for (std::size_t at = first_column_; at < end_column_; ++at) {
                const Cell cell = parse_cell(rows.cells[at]);
                if (cell.kind == Kind::text) refuse_text(rows, at, y);
                if (cell.kind != Kind::number) {
                    first_gap.offer(rows, at);
                    ++gaps;
                }
                *to++ = value_of(cell);
                if (is_rounded_integer(rows.cells[at], to[-1])) first_rounded.offer(rows, at);
            }
        }
        if (last_labels_ > 0) {
            input_.note("dropped its last {} column(s), which have no numbers, from column {}: {} on line {}",
                        last_labels_, first_label.column, excerpt(first_label.text), first_label.line);
        }
        if (first_rounded.line > 0) {
            input_.note("whole numbers beyond 2^53 are rounded, as {} on line {} is; a .npy file of int64 keeps them",
                        excerpt(first_rounded.text), first_rounded.line);
        }
        note_total(rows);
        if (gaps > 0) {
            input_.note("{} empty or missing cell(s) became NaN, the first on line {}, column {}", gaps, first_gap.line,
                        first_gap.column);
        }
        if (columns_.size() == 1 && rows.blank_lines > 0) {
            input_.note("dropped {} blank line(s); in a single column, write nan for an empty cell", rows.blank_lines);
        }
        if (may_be_one_column) {
            input_.note("it is taken as two columns; for one column with decimal commas, set `delimiter` to \";\"");
        }
    }

    void note_total(const Rows& last) {
        for (const std::string_view cell : {last.cells.front(), last.cells.back()}) {
            if (const std::string label = lowercase(cell); !label.starts_with("total") && label != "sum") continue;
            input_.note("line {} is labelled {}, and is kept as the last row; delete it if it is no data", last.line,
                        excerpt(cell));
            return;
        }
    }

    void note_labels(const Rows& top) {
        if (first_column_ > 0 && !input_.options.skip_columns) {
            input_.note(
                "dropped {} leading column(s) with no numbers, from {}, so the table starts at {} on line {}; "
                "`skip_columns` and `skip_rows` move that",
                first_column_, excerpt(top.cells[0]), excerpt(top.cells[first_column_]), top.line);
        } else if (top.cells[0].empty() && !first_header_ && !input_.options.skip_rows && first_column_ == 0) {
            input_.note(
                "its first cell is empty; if line {} and column 1 are labels, set `skip_rows` to {} and "
                "`skip_columns` to 1",
                top.line, top.line);
        } else if (has_blank_corner_ && !input_.options.skip_columns) {
            input_.note("column 1 has no heading, and is kept; if it only numbers the rows, set `skip_columns` to 1");
        }
    }

    [[noreturn]] void refuse_for_lack_of_numbers() const {
        if (near_number_ && first_column_ == 0) {
            input_.refuse_at(near_number_.line,
                             "no cell is a number, not even {}; write numbers like -1.5e3, with no unit; "
                             "cells are split at {}, which `delimiter` changes",
                             excerpt(near_number_.text), name_of(delimiter_));
        }
        if (first_header_ && first_column_ == 0) {
            input_.refuse_at(first_header_.line,
                             "no cell is a number here, in {}, or below; cells are split at {}, which `delimiter` "
                             "changes",
                             excerpt(first_header_.text), name_of(delimiter_));
        }
        input_.refuse("it has no numbers; check `delimiter`, `skip_rows` and `skip_columns`");
    }

    [[noreturn]] void refuse_text(const Rows& rows, std::size_t at, std::size_t y) const {
        if (at > first_column_ && !columns_[at].has_number) {
            input_.refuse_at(rows.line, "column {} has no numbers, only text such as {}; {}", at + 1,
                             excerpt(rows.cells[at]),
                             columns_[at].has_label
                                 ? "labels are dropped only before or after all the numbers, so move it or delete it"
                                 : "write numbers like -1.5e3, with no unit, or delete it");
        }
        std::string advice = "write a number like -1.5e3, or leave the cell empty for NaN";
        if (y == 0) advice += fmt::format("; if this line is a header, set `skip_rows` to {}", rows.line);
        if (at + 1 < end_column_) advice += fmt::format("; if this column is labels, set `skip_columns` to {}", at + 1);
        input_.refuse_at(rows.line, "{} in column {} is not a number (cells are split at {}, the `delimiter`); {}",
                         excerpt(rows.cells[at]), at + 1, name_of(delimiter_), advice);
    }

    Input& input_;
    char delimiter_ = ',';
    bool guessed_delimiter_ = false;
    bool decimal_comma_ = false;

    Example first_header_;
    Example near_number_;            ///< In the rows that have no numbers.
    std::size_t header_width_ = 0;   ///< Of the last row above the numbers.
    bool has_blank_corner_ = false;  ///< That row's first cell is empty, as above an index from pandas or R.
    std::size_t height_ = 0;
    std::vector<Column> columns_;
    std::size_t first_column_;
    std::size_t end_column_ = 0;
    std::size_t last_labels_ = 0;     ///< How many columns of labels follow `end_column_`.
    std::size_t filled_columns_ = 0;  ///< Up to the last one with anything in it, which is on `widest_line_`.
    std::size_t widest_line_ = 0;

    // Numbers that only one decimal mark explains, and those like 1.234 and 1,234 that either does.
    Example needs_point_;
    Example needs_comma_;
    Example unclear_point_;
    Example unclear_comma_;
};

}  // namespace

HostArray decode_table(Input& input) { return TableReader(input).read(); }

}  // namespace easel::io
