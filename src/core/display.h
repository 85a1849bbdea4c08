#pragma once

// How stored values become the RGBA8 that people see. Host code and CUDA compile the same functions, so that every
// way to present or save a picture gives the same pixels.

#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "easel/detail/colormaps.h"
#include "easel/display.h"
#include "easel/format.h"

namespace easel {

inline constexpr std::array colormap_names{"grey", "viridis", "magma", "inferno", "plasma", "turbo", "coolwarm"};

struct Display {
    bool flip = false;   ///< Row 0 at the bottom.
    bool alpha = false;  ///< Keep the fourth channel, rather than be opaque.
    Tonemap tonemap = Tonemap::none;
    Colormap colormap = Colormap::grey;  ///< Any but grey shows the first channel alone.
    ValueRange range;
    int channel = -1;           ///< One channel to show alone; -1 for all.
    bool mark_invalid = false;  ///< Show NaN as magenta, and infinities as cyan.
    bool blanks_nan = false;    ///< With that, NaN is white instead, as paper is.
    /// The range, which must then be above zero, is logarithmic. Zero and less look like its lower end.
    bool log = false;
    bool symmetric = false;  ///< A range that is fitted to the values has zero in its middle.

    [[nodiscard]] constexpr bool keeps_colors() const {
        return tonemap == Tonemap::none && colormap == Colormap::grey && range == ValueRange{} && channel < 0 && !log;
    }
    /// Whether it shows one channel of such a format, so that each colour stands for one value.
    [[nodiscard]] EASEL_HOST_DEVICE constexpr bool shows_one_channel(Format format) const {
        return format.channels == 1 || channel >= 0 || colormap != Colormap::grey;
    }
    friend constexpr bool operator==(const Display&, const Display&) = default;
};

EASEL_HOST_DEVICE inline float half_to_float(std::uint16_t bits) {
    const int exponent = (bits >> 10) & 31;
    const int mantissa = bits & 1023;
    float magnitude = ldexpf(static_cast<float>(exponent == 0 ? 2 * mantissa : mantissa + 1024), exponent - 25);
    if (exponent == 31) magnitude = mantissa == 0 ? INFINITY : NAN;
    return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

/// Whether a float would lose differences between its values. Doubles are slow on most GPUs, so only these use them.
EASEL_HOST_DEVICE constexpr bool needs_double(Scalar scalar) {
    return scalar == Scalar::i32 || scalar == Scalar::u32 || scalar == Scalar::i64 || scalar == Scalar::u64 ||
           scalar == Scalar::f64;
}

/// Channel number `index` of packed, aligned elements; normalized formats give 0..1.
template <class Real>
EASEL_HOST_DEVICE inline Real load_channel(const void* data, Format format, std::size_t index) {
    const bool plain = format.encoding == Encoding::plain;
    switch (format.scalar) {
        case Scalar::u8:
            return static_cast<float>(static_cast<const std::uint8_t*>(data)[index]) / (plain ? 1.0f : 255.0f);
        case Scalar::u16:
            return static_cast<float>(static_cast<const std::uint16_t*>(data)[index]) / (plain ? 1.0f : 65535.0f);
        case Scalar::i8: return static_cast<const std::int8_t*>(data)[index];
        case Scalar::i16: return static_cast<const std::int16_t*>(data)[index];
        case Scalar::u32: return static_cast<Real>(static_cast<const std::uint32_t*>(data)[index]);
        case Scalar::i32: return static_cast<Real>(static_cast<const std::int32_t*>(data)[index]);
        case Scalar::u64: return static_cast<Real>(static_cast<const std::uint64_t*>(data)[index]);
        case Scalar::i64: return static_cast<Real>(static_cast<const std::int64_t*>(data)[index]);
        case Scalar::f16: return half_to_float(static_cast<const std::uint16_t*>(data)[index]);
        case Scalar::f32: return static_cast<const float*>(data)[index];
        default: return static_cast<Real>(static_cast<const double*>(data)[index]);
    }
}

EASEL_HOST_DEVICE inline float apply_tonemap(float value, Tonemap tonemap) {
    if (tonemap == Tonemap::none) return value;
    value = value > 0.0f ? fminf(value, 1e9f) : 0.0f;
    if (tonemap == Tonemap::reinhard) value = value / (1.0f + value);
    // Narkowicz's rational fit to the ACES filmic curve.
    if (tonemap == Tonemap::aces) value = value * (2.51f * value + 0.03f) / (value * (2.43f * value + 0.59f) + 0.14f);
    return value <= 0.0031308f ? 12.92f * value : 1.055f * powf(value, 1.0f / 2.4f) - 0.055f;
}

EASEL_HOST_DEVICE inline detail::Rgb apply_colormap(float value, Colormap colormap) {
    switch (colormap) {
        case Colormap::viridis: return detail::viridis(value);
        case Colormap::magma: return detail::magma(value);
        case Colormap::inferno: return detail::inferno(value);
        case Colormap::plasma: return detail::plasma(value);
        case Colormap::turbo: return detail::turbo(value);
        case Colormap::coolwarm: return detail::coolwarm(value);
        default: return {value, value, value};
    }
}

EASEL_HOST_DEVICE inline std::uint32_t to_byte(float value) {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative, and lround would not vectorize.
    return static_cast<std::uint32_t>(detail::unit_clamp(value) * 255.0f + 0.5f);
}

template <class Real>
EASEL_HOST_DEVICE inline std::uint32_t display_color_in(const void* data, Format format, std::size_t index,
                                                        const Display& display) {
    const auto channel = [&](int c) { return load_channel<Real>(data, format, index * format.channels + c); };
    for (int c = 0; display.mark_invalid && c < format.channels; ++c) {
        if (display.channel >= 0 && c != display.channel) continue;
        if (std::isnan(channel(c))) return display.blanks_nan ? 0xFFFFFFFFU : 0xFFFF00FFU;
        if (std::isinf(channel(c))) return 0xFFFFFF00U;
    }
    // Halved, so that the span of any two numbers is finite.
    const auto scaled = [&](Real value) { return display.log ? std::log(value < 0 ? Real{0} : value) : value / 2; };
    const Real low = scaled(static_cast<Real>(display.range.low));
    const Real high = scaled(static_cast<Real>(display.range.high));
    const auto shown = [&](int c) {
        if (c >= format.channels) return 0.0f;
        const Real value = channel(format.encoding == Encoding::normalized_bgr && c < 3 ? 2 - c : c);
        return apply_tonemap(static_cast<float>((scaled(value) - low) / (high - low)), display.tonemap);
    };
    const bool single = display.shows_one_channel(format);
    const detail::Rgb color = single
                                  ? apply_colormap(shown(display.channel < 0 ? 0 : display.channel), display.colormap)
                                  : detail::Rgb{shown(0), shown(1), shown(2)};
    const std::uint32_t alpha = display.alpha && format.channels == 4 ? to_byte(static_cast<float>(channel(3))) : 255U;
    return to_byte(color.r) | to_byte(color.g) << 8U | to_byte(color.b) << 16U | alpha << 24U;
}

/// Element number `index` as RGBA8, red in the low byte.
EASEL_HOST_DEVICE inline std::uint32_t display_color(const void* data, Format format, std::size_t index,
                                                     const Display& display) {
    return needs_double(format.scalar) ? display_color_in<double>(data, format, index, display)
                                       : display_color_in<float>(data, format, index, display);
}

/// What lies behind and between pictures, as RGBA8.
inline constexpr std::uint32_t backdrop_color = 0xFF171312U;

/// Blends by the colour's alpha. The result is opaque.
EASEL_HOST_DEVICE inline std::uint32_t over_backdrop(std::uint32_t color) {
    const std::uint32_t alpha = color >> 24U;
    if (alpha == 255) return color;
    std::uint32_t blended = 0xFF000000U;
    for (unsigned shift = 0; shift < 24; shift += 8)
        blended |= ((color >> shift & 255U) * alpha + (backdrop_color >> shift & 255U) * (255 - alpha)) / 255 << shift;
    return blended;
}

/// A rectangle of pixels that shows part of a picture.
struct Resampling {
    Extent size;
    /// The rectangle's edges, in the picture's elements as it is shown. They may lie outside it.
    double left = 0;
    double top = 0;
    double right = 0;
    double bottom = 0;
};

/// The colour of the element nearest to the rectangle's pixel (x, y). It is opaque.
EASEL_HOST_DEVICE inline std::uint32_t resampled_color(const void* data, const Layout& layout, const Display& display,
                                                       const Resampling& to, int x, int y) {
    const double column = to.left + (x + 0.5) * (to.right - to.left) / to.size.width;
    const double line = to.top + (y + 0.5) * (to.bottom - to.top) / to.size.height;
    if (column < 0 || line < 0 || column >= layout.extent.width || line >= layout.extent.height) return backdrop_color;
    const int row = display.flip ? layout.extent.height - 1 - static_cast<int>(line) : static_cast<int>(line);
    const std::size_t index = static_cast<std::size_t>(row) * layout.extent.width + static_cast<int>(column);
    return over_backdrop(display_color(data, layout.format, index, display));
}

/// Fills such a rectangle from a picture in host memory. `out` has `out_width` pixels a row.
void resample_for_display(const void* data, const Layout& layout, const Display& display, const Resampling& to,
                          std::uint32_t* out, std::size_t out_width);

/// Converts a 2D picture in host memory into packed RGBA8 with the top row first.
void convert_for_display(const void* data, const Layout& layout, const Display& display, std::uint32_t* out);

/// The least and greatest finite values in the displayed channel, or else in the colour channels; `low > high` if there
/// are none. For a logarithmic display, only those above zero count.
[[nodiscard]] ValueRange finite_range(const void* data, const Layout& layout, const Display& display = {});

/// The stored value that the display counts as 1.
[[nodiscard]] double unit_of(Format format);

/// The range that such a display gives values that span `range`, which may be empty or flat.
[[nodiscard]] ValueRange usable_range(ValueRange range, const Display& display = {});

}  // namespace easel
