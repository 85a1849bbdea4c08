#include "core/numbers.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "core/display.h"

namespace easel {
namespace {

/// Calls `function` with a value of the C++ type of `scalar`, which is not f16.
template <class Function>
auto with_type(Scalar scalar, Function function) {
    switch (scalar) {
        case Scalar::i8: return function(std::int8_t{0});
        case Scalar::u8: return function(std::uint8_t{0});
        case Scalar::i16: return function(std::int16_t{0});
        case Scalar::u16: return function(std::uint16_t{0});
        case Scalar::i32: return function(std::int32_t{0});
        case Scalar::u32: return function(std::uint32_t{0});
        case Scalar::i64: return function(std::int64_t{0});
        case Scalar::u64: return function(std::uint64_t{0});
        case Scalar::f32: return function(0.0f);
        default: return function(0.0);
    }
}

std::uint16_t to_half(double value) {
    const int sign = std::signbit(value) ? 0x8000 : 0;
    const double magnitude = std::abs(value);
    if (std::isnan(value)) return 0x7E00;
    if (magnitude >= 65520) return static_cast<std::uint16_t>(sign | 0x7C00);
    const int exponent = magnitude < 0x1p-14 ? -14 : std::ilogb(magnitude);
    // The implicit bit, and a mantissa that rounds up, both carry into the exponent.
    const int mantissa = static_cast<int>(std::nearbyint(std::ldexp(magnitude, 10 - exponent)));
    return static_cast<std::uint16_t>(sign | (((exponent + 14) << 10) + mantissa));
}

}  // namespace

double load_scalar(const std::byte* from, Scalar scalar) {
    const auto load = [&](auto value) {
        std::memcpy(&value, from, sizeof value);
        return static_cast<double>(value);
    };
    if (scalar == Scalar::f16) return half_to_float(static_cast<std::uint16_t>(load(std::uint16_t{0})));
    return with_type(scalar, load);
}

void store_scalar(std::byte* to, Scalar scalar, double value) {
    if (scalar == Scalar::f16) {
        const std::uint16_t bits = to_half(value);
        std::memcpy(to, &bits, sizeof bits);
        return;
    }
    with_type(scalar, [&]<class T>(T stored) {
        using Limits = std::numeric_limits<T>;
        if constexpr (!Limits::is_integer) {
            stored = static_cast<T>(value);
        } else if (value >= static_cast<double>(Limits::max())) {
            stored = Limits::max();
        } else if (value <= static_cast<double>(Limits::lowest())) {
            stored = Limits::lowest();
        } else if (!std::isnan(value)) {
            stored = static_cast<T>(std::round(value));
        }
        std::memcpy(to, &stored, sizeof stored);
    });
}

ScalarRange range_of(Scalar scalar) {
    if (scalar == Scalar::f16) return {-65504, 65504};
    return with_type(scalar, []<class T>(T) {
        return ScalarRange{static_cast<double>(std::numeric_limits<T>::lowest()),
                           static_cast<double>(std::numeric_limits<T>::max())};
    });
}

}  // namespace easel
