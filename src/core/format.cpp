#include "easel/format.h"

#include <array>

#include "core/fail.h"

namespace easel {
namespace {

struct Suffix {
    std::string_view text;
    Scalar scalar;
    Encoding encoding = Encoding::plain;
};

constexpr std::array<std::string_view, 4> prefixes{"r", "rg", "rgb", "rgba"};
constexpr std::array<Suffix, 13> suffixes{{
    {"8", Scalar::u8, Encoding::normalized},
    {"16", Scalar::u16, Encoding::normalized},
    {"8u", Scalar::u8},
    {"16u", Scalar::u16},
    {"32u", Scalar::u32},
    {"64u", Scalar::u64},
    {"8i", Scalar::i8},
    {"16i", Scalar::i16},
    {"32i", Scalar::i32},
    {"64i", Scalar::i64},
    {"16f", Scalar::f16},
    {"32f", Scalar::f32},
    {"64f", Scalar::f64},
}};
constexpr Format bgr8{Scalar::u8, 3, Encoding::normalized_bgr};
constexpr Format bgra8{Scalar::u8, 4, Encoding::normalized_bgr};

}  // namespace

Format Format::parse(std::string_view name) {
    if (name == "bgr8") return bgr8;
    if (name == "bgra8") return bgra8;
    for (int count = 1; count <= 4; ++count) {
        for (const Suffix& suffix : suffixes) {
            const Format format{suffix.scalar, count, suffix.encoding};
            if (format.name() == name) return format;
        }
    }
    fail(
        "\"{}\" is not a format; write r, rg, rgb or rgba, then 8, 16, 8u, 16u, 32u, 64u, 8i, 16i, 32i, 64i, 16f, 32f "
        "or 64f (as in rgba8); or bgr8 or bgra8",
        name);
}

std::string Format::name() const {
    if (*this == bgr8) return "bgr8";
    if (*this == bgra8) return "bgra8";
    for (const Suffix& suffix : suffixes) {
        if (suffix.scalar == scalar && suffix.encoding == encoding && channels >= 1 && channels <= 4) {
            return fmt::format("{}{}", prefixes[channels - 1], suffix.text);
        }
    }
    return fmt::format("{} bytes", element_bytes());
}

}  // namespace easel
