#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/fail.h"
#include "easel/io.h"

namespace easel::io {

/// The lengths of an array's axes as a file claims them, slowest first, as in NumPy.
using Shape = std::vector<std::uint64_t>;

/// A file being read: its contents, the caller's options, and what is to be said about it.
struct Input {
    std::string name;
    std::string bytes;
    ReadOptions options;
    std::vector<std::string> notes;
    bool is_grey = false;  ///< For ReadResult.

    template <class... Args>
    [[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) const {
        fail("{}: {}", name, fmt::format(format, std::forward<Args>(args)...));
    }
    template <class... Args>
    [[noreturn]] void refuse_at(std::size_t line, fmt::format_string<Args...> format, Args&&... args) const {
        fail("{}:{}: {}", name, line, fmt::format(format, std::forward<Args>(args)...));
    }
    template <class... Args>
    void note(fmt::format_string<Args...> format, Args&&... args) {
        notes.push_back(name + ": " + fmt::format(format, std::forward<Args>(args)...));
    }

    /// Throws Error if the file, a `kind` such as BMP, has fewer than `count` bytes.
    void require_bytes(std::uint64_t count, std::string_view kind) const;

    /// The unsigned little-endian number in `size` bytes from `at`, which must be within the file.
    [[nodiscard]] std::uint64_t number_at(std::size_t at, std::size_t size) const;

    /// The layout of `shape` elements of `format`. Throws Error if it is empty, is past the limit, or is not `size`.
    [[nodiscard]] Layout layout_of(const Shape& shape, Format format) const;

    /// The same for an array of single numbers, whose last axis may be its channels.
    [[nodiscard]] Layout layout_of_numbers(Shape shape, Scalar scalar);
};

/// The number of axes that `options.size` has.
[[nodiscard]] int dimensions_of_size(const ReadOptions& options);

/// The whole of `text` as a number of things: digits only.
[[nodiscard]] std::optional<std::uint64_t> parse_count(std::string_view text);

/// A unit as a file spells it, made short and safe to print.
[[nodiscard]] std::string unit_text(std::string_view text);

/// The start of a piece of a file, quoted and safe to print.
[[nodiscard]] std::string excerpt(std::string_view text);

}  // namespace easel::io
