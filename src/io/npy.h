#pragma once

// The header of a `.npy` file, for code that moves the numbers itself.

#include <string>
#include <string_view>

#include "io/input.h"

namespace easel::io {

inline constexpr std::string_view npy_signature = "\x93NUMPY";

/// All that comes before the numbers in the file that encode_npy makes.
[[nodiscard]] std::string npy_header(const Layout& layout);

/// What a header says.
struct NpyDescription {
    std::string type;  ///< As in `float32`, or `big-endian int16`.
    Shape shape;
    bool fortran_order = false;
    std::size_t header_bytes = 0;

    /// As in `float32 of shape (3, 4)`.
    [[nodiscard]] std::string text() const;
};

/// No header that can be read is longer.
inline constexpr std::size_t longest_npy_header = 12 + 65535;

/// `input.bytes` need hold no more than the header. Throws Error if it is damaged, or is not of numbers.
[[nodiscard]] NpyDescription describe_npy(const Input& input);

}  // namespace easel::io
