#include <algorithm>
#include <array>

#include "core/text.h"
#include "io/decode.h"

namespace easel::io {
namespace {

enum class Symmetry : std::uint8_t { general, symmetric, skew, hermitian };

struct Banner {
    bool is_vector;
    bool is_coordinate;
    std::size_t numbers;  ///< In an entry's value: 0 for a pattern, 2 if it is complex.
    Symmetry symmetry;
};

/// Steps through the lines that are not blank, as words.
class Lines {
public:
    explicit Lines(std::string_view file) : rest_(file) {}

    bool next() {
        for (words.clear(); words.empty() && !rest_.empty();) {
            text = trim(take_line(rest_));
            ++number;
            // One word more than any valid line has is enough to refuse it.
            for (std::string_view rest = text; !rest.empty() && words.size() < 6;) {
                words.push_back(rest.substr(0, rest.find_first_of(" \t")));
                rest = trim(rest.substr(words.back().size()));
            }
        }
        return !words.empty();
    }

    bool next_data() {
        while (next()) {
            if (!text.starts_with('%')) return true;
        }
        return false;
    }

    std::size_t number = 0;
    std::string_view text;
    std::vector<std::string_view> words;

private:
    std::string_view rest_;
};

Banner read_banner(const Input& input, Lines& lines) {
    if (!lines.next() || !is_matrix_market(lines.text) || lines.words.size() != 5) {
        input.refuse_at(
            std::max<std::size_t>(lines.number, 1),
            "found {} where a banner of five words belongs, such as \"%%MatrixMarket matrix coordinate real general\"",
            excerpt(lines.text));
    }
    const auto choice = [&](std::size_t word, const std::vector<std::string>& valid) {
        const auto found = std::ranges::find(valid, lowercase(lines.words[word]));
        if (found == valid.end()) {
            input.refuse_at(lines.number, "the banner has {} where one of {} belongs", excerpt(lines.words[word]),
                            join(valid));
        }
        return static_cast<std::size_t>(found - valid.begin());
    };
    constexpr std::array<std::size_t, 6> numbers{1, 1, 1, 1, 2, 0};
    const Banner banner{choice(1, {"matrix", "vector"}) == 1, choice(2, {"array", "coordinate"}) == 1,
                        numbers[choice(3, {"real", "double", "integer", "unsigned-integer", "complex", "pattern"})],
                        static_cast<Symmetry>(choice(4, {"general", "symmetric", "skew-symmetric", "hermitian"}))};
    if (banner.numbers == 0 && !banner.is_coordinate) {
        input.refuse_at(lines.number, "a pattern has no values, so its format must be coordinate, not array");
    }
    return banner;
}

class MatrixReader {
public:
    explicit MatrixReader(Input& input)
        : input_(input), lines_(input.bytes), banner_(read_banner(input, lines_)), axes_(banner_.is_vector ? 1 : 2) {}

    HostArray read() {
        read_sizes();
        const Layout layout = banner_.numbers == 2 ? input_.layout_of({rows_, columns_}, {Scalar::f64, 2})
                                                   : input_.layout_of_numbers({rows_, columns_}, Scalar::f64);
        check_entry_count();
        HostArray matrix(layout);
        values_ = reinterpret_cast<double*>(matrix.bytes().data());
        if (banner_.is_coordinate) {
            read_coordinates();
        } else {
            read_columns();
        }
        return matrix;
    }

private:
    void read_sizes() {
        if (!lines_.next_data()) input_.refuse_at(lines_.number, "it ends before the line that gives its size");
        std::vector<std::uint64_t> sizes;
        for (const std::string_view word : lines_.words) {
            if (const auto size = parse_count(word)) sizes.push_back(*size);
        }
        if (sizes.size() != lines_.words.size() || sizes.size() != axes_ + (banner_.is_coordinate ? 1 : 0)) {
            input_.refuse_at(lines_.number, "found {} where the numbers of rows{}{} belong", excerpt(lines_.text),
                             banner_.is_vector ? "" : ", columns", banner_.is_coordinate ? ", entries" : "");
        }
        rows_ = sizes[0];
        columns_ = banner_.is_vector ? 1 : sizes[1];
        if (banner_.symmetry != Symmetry::general && rows_ != columns_) {
            input_.refuse_at(lines_.number, "it has {} rows and {} columns, but only a square matrix has a symmetry",
                             rows_, columns_);
        }
        if (banner_.is_coordinate) {
            entries_ = sizes.back();
        } else if (banner_.symmetry == Symmetry::general) {
            entries_ = rows_ * columns_;
        } else {
            entries_ = rows_ * (banner_.symmetry == Symmetry::skew ? rows_ - 1 : rows_ + 1) / 2;
        }
    }

    /// Runs before the matrix is allocated.
    void check_entry_count() const {
        const std::size_t indices = banner_.is_coordinate ? axes_ : 0;
        std::uint64_t found = 0;
        for (Lines ahead = lines_; ahead.next_data(); ++found) {
            if (ahead.words.size() != indices + banner_.numbers) {
                input_.refuse_at(ahead.number, "found {} where an entry belongs: {} indices, then {} number(s)",
                                 excerpt(ahead.text), indices, banner_.numbers);
            }
        }
        if (found != entries_) {
            input_.refuse_at(lines_.number, "this line calls for {} entries, but {} follow", entries_, found);
        }
    }

    void read_coordinates() {
        bool above = false;
        bool below = false;
        bool on_diagonal = false;
        while (lines_.next_data()) {
            const std::size_t row = index(0, "row", rows_);
            const std::size_t column = banner_.is_vector ? 0 : index(1, "column", columns_);
            above = above || row < column;
            below = below || row > column;
            on_diagonal = on_diagonal || row == column;
            add_entry(row, column);
        }
        if (on_diagonal && banner_.symmetry == Symmetry::skew) {
            input_.note("it is skew-symmetric, yet has entries on its diagonal; they are kept");
        }
        if (above && below && banner_.symmetry != Symmetry::general) {
            input_.note(
                "it has entries on both sides of the diagonal, and each is added to its mirror image too; "
                "if it lists the whole matrix, its banner should say general");
        }
    }

    void read_columns() {
        for (std::size_t column = 0; column < columns_; ++column) {
            std::size_t row = banner_.symmetry == Symmetry::general ? 0 : column;
            if (banner_.symmetry == Symmetry::skew) ++row;
            for (; row < rows_ && lines_.next_data(); ++row) add_entry(row, column);
        }
    }

    [[nodiscard]] std::size_t index(std::size_t word, std::string_view axis, std::uint64_t count) const {
        const std::uint64_t value = parse_count(lines_.words[word]).value_or(0);
        if (value < 1 || value > count) {
            input_.refuse_at(lines_.number, "the {} is {}; it must be a whole number from 1 to {}", axis,
                             excerpt(lines_.words[word]), count);
        }
        return value - 1;
    }

    [[nodiscard]] double number(std::string_view word) const {
        std::optional<double> value = parse_number(word);
        if (!value) value = parse_number(replace_all(lowercase(word), "d", "e"));  // Fortran writes 1.5D+02.
        if (!value) input_.refuse_at(lines_.number, "{} is not a number; write it like -1.5e3", excerpt(word));
        return *value;
    }

    void add_entry(std::size_t row, std::size_t column) {
        const std::size_t channels = std::max<std::size_t>(banner_.numbers, 1);
        for (std::size_t c = 0; c < channels; ++c) {
            const double value = banner_.numbers == 0 ? 1 : number(lines_.words[lines_.words.size() - channels + c]);
            values_[(row * columns_ + column) * channels + c] += value;

            if (banner_.symmetry == Symmetry::general || row == column) continue;
            const bool negated =
                banner_.symmetry == Symmetry::skew || (banner_.symmetry == Symmetry::hermitian && c == 1);
            values_[(column * columns_ + row) * channels + c] += negated ? -value : value;
        }
    }

    Input& input_;
    Lines lines_;
    Banner banner_;
    std::size_t axes_;
    std::uint64_t rows_ = 0;
    std::uint64_t columns_ = 0;
    std::uint64_t entries_ = 0;
    double* values_ = nullptr;
};

}  // namespace

bool is_matrix_market(std::string_view text) {
    const std::string start = lowercase(trim(text).substr(0, 14));
    return start.starts_with("%%matrixmarket") || start.starts_with("%matrixmarket");
}

HostArray decode_matrix_market(Input& input) { return MatrixReader(input).read(); }

}  // namespace easel::io
