#include "control/digits.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.h"

namespace easel::control {
namespace {

constexpr int digits_of_a_double = 17;

int decade_of(double value) { return static_cast<int>(std::floor(std::log10(std::abs(value)))); }

}  // namespace

std::string rounded_text(double value, int digits) {
    if (value == 0) return "0";
    if (std::abs(value) < 1e7 && std::abs(value) + 0.5 >= std::pow(10.0, digits)) return fmt::format("{:.0f}", value);
    const std::string text = replace_all(fmt::format("{:.{}g}", value, digits), "e+", "e");
    return replace_all(replace_all(text, "e0", "e"), "e-0", "e-");
}

int digits_to_resolve(double value, double step, int least) {
    if (!std::isnormal(value) || !std::isnormal(step)) return least;
    return std::clamp(decade_of(value) - decade_of(step) + 1, least, digits_of_a_double);
}

int exact_digits(double value, Scalar scalar) {
    const bool is_narrow = scalar != Scalar::f64 && static_cast<float>(value) == value;
    for (int digits = 6; digits < digits_of_a_double; ++digits) {
        const double read = parse_number(fmt::format("{:.{}g}", value, digits)).value_or(value);
        if (read == value || (is_narrow && static_cast<float>(read) == value)) return digits;
    }
    return digits_of_a_double;
}

std::string duration_text(double elapsed_ms) {
    return fmt::format("{:.{}f} ms", elapsed_ms, elapsed_ms < 1 ? 3 : std::max(0, 2 - decade_of(elapsed_ms)));
}

std::string bytes_text(std::size_t size_bytes) {
    if (size_bytes == 1) return "1 byte";
    constexpr std::array units{"bytes", "KiB", "MiB", "GiB", "TiB"};
    auto amount = static_cast<double>(size_bytes);
    std::size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < units.size(); ++unit) amount /= 1024;
    return rounded_text(amount, 2) + " " + units[unit];
}

double scale_top(double greatest) {
    if (!std::isnormal(greatest) || greatest < 0) return 1;
    const double power = std::pow(10.0, decade_of(greatest));
    for (const double factor : {1, 2, 5}) {
        if (greatest <= factor * power) return factor * power;
    }
    return 10 * power;
}

}  // namespace easel::control
