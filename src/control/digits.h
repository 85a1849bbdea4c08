// How many digits of a number are worth showing.
#pragma once

#include <string>

#include "easel/format.h"

namespace easel::control {

/// To so many significant digits, with no zeros after the last. Below ten million, the whole part is never rounded.
[[nodiscard]] std::string rounded_text(double value, int digits);

/// How many significant digits tell `value` from a number that is `step` away; `least` or more.
[[nodiscard]] int digits_to_resolve(double value, double step, int least);

/// How many significant digits give `value` back exactly, as that type.
[[nodiscard]] int exact_digits(double value, Scalar scalar);

/// Such as "0.042 ms" or "16.7 ms".
[[nodiscard]] std::string duration_text(double elapsed_ms);

/// Such as "640 KiB" or "1.5 GiB".
[[nodiscard]] std::string bytes_text(std::size_t size_bytes);

/// The top of a graph's scale: the least of 1, 2 and 5 times a power of ten that holds `greatest`; 1 for none.
[[nodiscard]] double scale_top(double greatest);

}  // namespace easel::control
