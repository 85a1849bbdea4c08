#include "io/table_cells.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "core/text.h"
#include "io/decode.h"

namespace easel::io {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// `#N/A` is a cell, and `#` may head a column, so a comment's mark has a space after it.
bool is_comment(std::string_view line) { return line == "#" || line.starts_with("# "); }

/// Spells typographic signs and separators in ASCII, and every blank or apostrophe between digits as a space.
std::string in_ascii(std::string_view text) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 7> spellings{{
        {"\xE2\x88\x92", "-"},  // The minus sign.
        {"\xC2\xA0", " "},      // The no-break space.
        {"\xE2\x80\xAF", " "},  // The narrow no-break space.
        {"\xE2\x80\x89", " "},  // The thin space.
        {"\xE2\x80\x99", " "},  // The typographic apostrophe.
        {"\xA0", " "},          // The no-break space of Latin-1.
        {"'", " "},
    }};
    std::string result(text);
    for (const auto& [from, to] : spellings) {
        if (contains(result, from)) result = replace_all(result, from, to);
    }
    return std::string(trim(result));
}

/// Reads a number with the given decimal mark, whose whole part may be in groups of three digits.
std::optional<double> parse_grouped(std::string_view text, char decimal_mark) {
    const char other_mark = decimal_mark == '.' ? ',' : '.';
    const std::size_t start = text.starts_with('-') || text.starts_with('+') ? 1 : 0;
    std::size_t at = start;
    while (at < text.size() && is_digit(text[at])) ++at;
    std::string plain(text.substr(0, at));
    if (at > start && at - start <= 3 && text[start] != '0' && at < text.size()) {
        const char separator = text[at] == ' ' ? ' ' : other_mark;
        for (; at + 4 <= text.size() && text[at] == separator; at += 4) {
            if (!std::ranges::all_of(text.substr(at + 1, 3), is_digit)) return std::nullopt;
            plain += text.substr(at + 1, 3);
        }
        if (at < text.size() && text[at] != decimal_mark && plain.size() < at) return std::nullopt;
    }
    const std::string_view rest = text.substr(at);
    // A mark at the end is punctuation: "1, 2" is not two numbers split by a space.
    if (contains(rest, {&other_mark, 1}) || rest.ends_with(',')) return std::nullopt;
    plain += rest;
    std::ranges::replace(plain, ',', '.');
    return parse_number(plain);
}

/// How many digits lie in cells that are numbers, in rows that `delimiter` splits.
std::size_t digits_explained(std::string_view text, char delimiter) {
    std::size_t total = 0;
    for (Rows rows(text, 1, delimiter); rows.next();) {
        std::size_t digits = 0;
        std::size_t filled = 0;
        std::size_t with_commas = 0;
        bool has_text = false;
        for (const std::string_view cell : rows.cells) {
            const Cell::Kind kind = parse_cell(cell).kind;
            if (kind == Cell::Kind::number) digits += std::max<std::size_t>(1, std::ranges::count_if(cell, is_digit));
            filled += kind == Cell::Kind::empty ? 0 : 1;
            with_commas += kind == Cell::Kind::number && contains(cell, ",") ? 1 : 0;
            has_text = has_text || kind == Cell::Kind::text;
        }
        // "Site 1,5" is a label and a 5, but "Site 1,5 2,5" is a label and two fractions.
        const bool has_other_mark = rows.text.find_first_of(",;\t|") != std::string_view::npos;
        if (delimiter == ' ' && has_text && has_other_mark && with_commas < 2) continue;
        if (filled >= 2) total += digits;
    }
    return total;
}

}  // namespace

void Rows::skip_blanks() {
    const std::size_t end = rest_.find_first_not_of(delimiter_ == '\t' ? " " : " \t");
    rest_.remove_prefix(std::min(end, rest_.size()));
}

/// A quote that does not close at the end of a cell is an ordinary character.
std::optional<std::string_view> Rows::take_quoted() {
    if (!rest_.starts_with('"')) return std::nullopt;
    std::size_t close = rest_.find('"', 1);
    while (close != std::string_view::npos && rest_.substr(close).starts_with("\"\"")) {
        close = rest_.find('"', close + 2);
    }
    if (close == std::string_view::npos) return std::nullopt;
    const std::string_view before = std::exchange(rest_, rest_.substr(close + 1));
    if (delimiter_ != ' ') skip_blanks();
    if (!rest_.empty() && rest_[0] != '\n' && rest_[0] != delimiter_ && rest_[0] != '\t') {
        rest_ = before;
        return std::nullopt;
    }
    const std::string_view cell = before.substr(1, close - 1);
    next_line_ += std::ranges::count(cell, '\n');
    return cell;
}

bool Rows::next() {
    for (;; ++next_line_) {
        if (rest_.empty()) return false;
        std::string_view after = rest_;
        text = take_line(after);
        const bool has_cells = !trim(text).empty() || (delimiter_ == '\t' && contains(text, "\t"));
        if (has_cells && !is_comment(trim(text))) break;
        ++(has_cells ? comments : blank_lines);
        rest_ = after;
    }
    line = next_line_++;
    cells.clear();
    const auto ends_cell = [&](char c) { return c == delimiter_ || c == '\n' || (delimiter_ == ' ' && c == '\t'); };
    while (cells.size() <= most_cells) {
        skip_blanks();
        std::optional<std::string_view> cell = take_quoted();
        if (!cell) {
            cell = rest_.substr(0, std::ranges::find_if(rest_, ends_cell) - rest_.begin());
            rest_.remove_prefix(cell->size());
        }
        cells.push_back(trim(*cell));
        if (delimiter_ == ' ') skip_blanks();
        if (rest_.empty() || rest_[0] == '\n') break;
        if (delimiter_ != ' ') rest_.remove_prefix(1);
    }
    take_line(rest_);
    return true;
}

Cell parse_cell(std::string_view text) {
    if (text.empty()) return {Cell::Kind::empty};
    if (const std::optional<double> value = parse_number(text)) {
        const std::size_t point = text.find('.');
        if (point == std::string_view::npos) return {Cell::Kind::number, value, value};
        return {Cell::Kind::number, value, point + 4 == text.size() ? parse_grouped(text, ',') : std::nullopt};
    }
    const std::string ascii = in_ascii(text);
    if (ascii.empty()) return {Cell::Kind::empty};
    constexpr std::array<std::string_view, 5> missing{"na", "n/a", "#n/a", "null", "none"};
    if (std::ranges::count(missing, lowercase(ascii)) > 0) return {Cell::Kind::missing};
    Cell cell{Cell::Kind::text, parse_grouped(ascii, '.'), parse_grouped(ascii, ',')};
    if (cell.with_point || cell.with_comma) cell.kind = Cell::Kind::number;
    return cell;
}

char guess_delimiter(std::string_view text) {
    // Both ends, since a long header may fill the start.
    constexpr std::size_t sample_bytes = 32768;
    const std::string_view head = text.substr(0, sample_bytes);
    const std::string_view tail = text.substr(text.size() - std::min(text.size(), sample_bytes));
    char best = ',';
    std::size_t best_score = 0;
    for (const char delimiter : {'\t', ';', ',', '|', ' '}) {
        const std::size_t score = digits_explained(head, delimiter) + digits_explained(tail, delimiter);
        if (score > best_score) {
            best = delimiter;
            best_score = score;
        }
    }
    if (best_score > 0) return best;
    // No row has two cells: it is one column, perhaps with empty ones beside it.
    const std::size_t last_mark = tail.find_last_of("\t;,|");
    return last_mark == std::string_view::npos ? ',' : tail[last_mark];
}

}  // namespace easel::io
